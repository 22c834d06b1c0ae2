package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.KryoBufferOverflowException;
import com.esotericsoftware.kryo.kryo5.io.Output;
import com.esotericsoftware.kryo.kryo5.util.Util;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.buffer.ObjectType;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes and decodes one message at a time: a {@link ClassTable}, and then the object. */
public final class Coder {
    private static final int FIRST_BUFFER_BYTES = 256;

    private final GraphKryo kryo = new GraphKryo();
    private final Output table = new Output(FIRST_BUFFER_BYTES, -1);

    public byte[] encode(@Nullable Object value, ObjectPolicy policy) {
        kryo.setMaxDepth(policy.maxDepth());
        kryo.classes.startWriting(policy);
        Output body = new PrimitiveArrays.RawOutput(Math.min(FIRST_BUFFER_BYTES, policy.maxBytes()), policy.maxBytes());
        try {
            kryo.writeClassAndObject(body, value);
            table.reset();
            kryo.classes.write(table);
            if (table.position() > policy.maxBytes() - body.position()) {
                throw new KryoBufferOverflowException("no room for the names of the classes");
            }
            byte[] message = Arrays.copyOf(table.getBuffer(), table.position() + body.position());
            System.arraycopy(body.getBuffer(), 0, message, table.position(), body.position());
            kryo.reset();
            return message;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError | LinkageError failure) {
            throw refusal(
                    "cannot encode " + (value == null ? null : value.getClass().getTypeName()), failure, policy);
        }
    }

    public @Nullable Object decode(byte[] bytes, int offset, int length, ObjectType<?> expected, ObjectPolicy policy) {
        kryo.setMaxDepth(policy.maxDepth());
        try {
            Input input = new BoundedInput(bytes, offset, length);
            kryo.classes.read(input, expected, policy);
            Object value = kryo.readClassAndObject(input);
            if (input.position() != input.limit()) {
                throw new KryoException((input.limit() - input.position()) + " bytes follow the object");
            }
            kryo.runFinalChecks();
            kryo.reset();
            checkType(value, expected);
            return value;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError | LinkageError failure) {
            throw refusal("cannot decode " + expected, failure, policy);
        }
    }

    private static void checkType(@Nullable Object value, ObjectType<?> expected) {
        Class<?> raw = expected.rawType();
        if (value != null && !(raw.isPrimitive() ? Util.getWrapperClass(raw) : raw).isInstance(value)) {
            throw new KryoException("the message holds " + value.getClass().getTypeName());
        }
        List<ObjectType<?>> arguments = expected.arguments();
        if (arguments.size() == 1 && value instanceof Collection<?> elements) {
            elements.forEach(element -> checkType(element, arguments.get(0)));
        } else if (arguments.size() == 2 && value instanceof Map<?, ?> map) {
            map.forEach((key, mapped) -> {
                checkType(key, arguments.get(0));
                checkType(mapped, arguments.get(1));
            });
        }
    }

    private static MpiException refusal(String what, Throwable failure, ObjectPolicy policy) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        if (root instanceof OutOfMemoryError) {
            return new MpiException(ErrorClass.NO_MEM, what + ": " + root, root);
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
}
