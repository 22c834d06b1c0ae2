package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.KryoBufferOverflowException;
import com.esotericsoftware.kryo.kryo5.io.Output;
import com.esotericsoftware.kryo.kryo5.objenesis.strategy.StdInstantiatorStrategy;
import com.esotericsoftware.kryo.kryo5.serializers.DefaultSerializers;
import com.esotericsoftware.kryo.kryo5.util.DefaultClassResolver;
import com.esotericsoftware.kryo.kryo5.util.DefaultInstantiatorStrategy;
import com.esotericsoftware.kryo.kryo5.util.MapReferenceResolver;
import com.esotericsoftware.kryo.kryo5.util.Util;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.net.URI;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Kryo that needs no registration and no opened package, and trusts no name or length. One thread uses it at a time.
 */
@SuppressWarnings("rawtypes") // Kryo's own signatures
public final class Coder {
    private static final int FIRST_BUFFER_BYTES = 256;

    private final Resolver resolver = new Resolver();
    private final Kryo kryo = new Kryo(resolver, new References()) {
        @Override
        public Serializer getDefaultSerializer(Class type) {
            if (type.isHidden()) {
                throw new KryoException("a lambda cannot be sent: " + type.getName());
            }
            if (type.isArray()) {
                return type.getComponentType().isPrimitive() ? new PrimitiveArrays() : new ObjectArrays();
            }
            boolean container = Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
            if (!container || EnumSet.class.isAssignableFrom(type)) {
                return super.getDefaultSerializer(type);
            }
            return Containers.handles(type) ? new Containers(type) : new Fields(type, false);
        }

        @Override
        protected Serializer newDefaultSerializer(Class type) {
            return Map.Entry.class.isAssignableFrom(type) && AllowList.isJdk(type)
                    ? new Entries()
                    : new Fields(type, false);
        }
    };

    public Coder() {
        kryo.setRegistrationRequired(false);
        kryo.setInstantiatorStrategy(new DefaultInstantiatorStrategy(new StdInstantiatorStrategy()));
        kryo.addDefaultSerializer(UUID.class, DefaultSerializers.UUIDSerializer.class);
        kryo.addDefaultSerializer(URI.class, DefaultSerializers.URISerializer.class);
        kryo.addDefaultSerializer(Pattern.class, DefaultSerializers.PatternSerializer.class);
        kryo.addDefaultSerializer(AtomicBoolean.class, DefaultSerializers.AtomicBooleanSerializer.class);
        kryo.addDefaultSerializer(AtomicInteger.class, DefaultSerializers.AtomicIntegerSerializer.class);
        kryo.addDefaultSerializer(AtomicLong.class, DefaultSerializers.AtomicLongSerializer.class);
    }

    public byte[] encode(@Nullable Object value, ObjectPolicy policy) {
        kryo.setMaxDepth(policy.maxDepth());
        Output output =
                new PrimitiveArrays.RawOutput(Math.min(FIRST_BUFFER_BYTES, policy.maxBytes()), policy.maxBytes());
        try {
            kryo.writeClassAndObject(output, value);
            return output.toBytes();
        } catch (RuntimeException | StackOverflowError | LinkageError failure) {
            throw refusal(
                    "cannot encode " + (value == null ? null : value.getClass().getTypeName()), failure, policy);
        }
    }

    @SuppressWarnings("unchecked") // a primitive class stands for its wrapper
    public <T> @Nullable T decode(byte[] bytes, int offset, int length, Class<T> expected, ObjectPolicy policy) {
        kryo.setMaxDepth(policy.maxDepth());
        resolver.allowList = new AllowList(expected, policy);
        try {
            Input input = new BoundedInput(bytes, offset, length);
            Object value = kryo.readClassAndObject(input);
            if (input.position() != input.limit()) {
                throw new KryoException((input.limit() - input.position()) + " bytes follow the object");
            }
            if (value != null
                    && !(expected.isPrimitive() ? Util.getWrapperClass(expected) : expected).isInstance(value)) {
                throw new KryoException("the message holds " + value.getClass().getTypeName());
            }
            return (T) value;
        } catch (RuntimeException | StackOverflowError | LinkageError failure) {
            throw refusal("cannot decode " + expected.getTypeName(), failure, policy);
        } finally {
            resolver.allowList = null;
        }
    }

    private static MpiException refusal(String what, Throwable failure, ObjectPolicy policy) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String reason = (root instanceof KryoException ? String.valueOf(root.getMessage()) : root.toString())
                .lines()
                .findFirst()
                .orElse("");
        String limit = null;
        if (root instanceof StackOverflowError) {
            limit = "its depth is past the limit of the thread's stack, which -Xss sets";
        } else if (root instanceof KryoBufferOverflowException) {
            limit = "it is past the size limit of " + policy.maxBytes() + " bytes";
        } else if (reason.startsWith("Max depth exceeded")) {
            limit = "it is past the depth limit of " + policy.maxDepth() + ", which ObjectPolicy.withMaxDepth sets";
        }
        return limit != null
                ? new MpiException(ErrorClass.VALUE_TOO_LARGE, what + ": " + limit)
                : new MpiException(ErrorClass.TYPE, what + ": " + reason, root);
    }

    /** Checks each name in each message, where Kryo would remember a class from one policy to the next. */
    private static final class Resolver extends DefaultClassResolver {
        @Nullable
        AllowList allowList;

        @Override
        protected Class getTypeByName(String name) {
            return Objects.requireNonNull(allowList).load(name);
        }
    }

    /** Refuses a reference to an object that cannot exist yet, where Kryo would put null in its place. */
    private static final class References extends MapReferenceResolver {
        @Override
        public Object getReadObject(Class type, int id) {
            Object object = super.getReadObject(type, id);
            if (object == null) {
                throw new KryoException(
                        "a cycle leads back to " + type.getTypeName() + ", which is built after its parts");
            }
            return object;
        }
    }
}
