package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.Registration;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.objenesis.instantiator.ObjectInstantiator;
import com.esotericsoftware.kryo.kryo5.serializers.ClosureSerializer;
import com.esotericsoftware.kryo.kryo5.serializers.DefaultSerializers;
import java.lang.reflect.Constructor;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** A Kryo that needs no registration and no opened package, with the state of the object graph under way. */
@SuppressWarnings("rawtypes") // Kryo's own signatures
final class GraphKryo extends Kryo {
    final ClassTable classes;
    final References references;

    private final List<FinalCheck> finalChecks = new ArrayList<>();

    private record FinalCheck(int priority, Runnable check) {}

    GraphKryo() {
        this(new ClassTable(), new References());
    }

    private GraphKryo(ClassTable classes, References references) {
        super(classes, references);
        this.classes = classes;
        this.references = references;
        setRegistrationRequired(false);
        setAutoReset(false);
        addDefaultSerializer(UUID.class, DefaultSerializers.UUIDSerializer.class);
        addDefaultSerializer(URI.class, DefaultSerializers.URISerializer.class);
        addDefaultSerializer(AtomicBoolean.class, DefaultSerializers.AtomicBooleanSerializer.class);
        addDefaultSerializer(AtomicInteger.class, DefaultSerializers.AtomicIntegerSerializer.class);
        addDefaultSerializer(AtomicLong.class, DefaultSerializers.AtomicLongSerializer.class);
        register(ClosureSerializer.Closure.class, new Lambdas());
    }

    static GraphKryo of(Kryo kryo) {
        return (GraphKryo) kryo;
    }

    @Override
    public Registration getRegistration(Class type) {
        Registration ofCodec = classes.codecFor(type);
        return ofCodec != null ? ofCodec : super.getRegistration(type);
    }

    @Override
    public Serializer getDefaultSerializer(Class type) {
        return Serializers.suitsKryo(type) ? super.getDefaultSerializer(type) : Serializers.of(type);
    }

    @Override
    protected Serializer newDefaultSerializer(Class type) {
        return Serializers.of(type);
    }

    /** Kryo would write a proxy as an empty handler. {@link Serializers} refuses it. */
    @Override
    public boolean isProxy(Class type) {
        return false;
    }

    /** A record omits the class of a final component, but the allow-list must see one that sends a stand-in. */
    @Override
    public boolean isFinal(Class type) {
        return super.isFinal(type)
                && (JdkTypes.isJdk(type) || SerialMethods.of(type).writeReplace() == null);
    }

    /** Uses reflection, since the accessor that Kryo generates cannot reach a class that is not public. */
    @Override
    protected ObjectInstantiator<?> newInstantiator(Class type) {
        Constructor<?> constructor = noArgumentConstructor(type);
        return () -> instantiate(type, constructor);
    }

    static @Nullable Constructor<?> noArgumentConstructor(Class<?> type) {
        return Arrays.stream(type.getDeclaredConstructors())
                .filter(each -> each.getParameterCount() == 0 && each.trySetAccessible())
                .findAny()
                .orElse(null);
    }

    /** Without a constructor, the object's fields are all zero. */
    static Object instantiate(Class<?> type, @Nullable Constructor<?> constructor) {
        try {
            return constructor == null ? UnsafeApi.allocateInstance(type) : constructor.newInstance();
        } catch (ReflectiveOperationException failure) {
            throw new KryoException(failure);
        }
    }

    /** Puts off a check until the whole graph is read. Higher priorities run first, and equal ones in this order. */
    void addFinalCheck(int priority, Runnable check) {
        finalChecks.add(new FinalCheck(priority, check));
    }

    /** Checks a collection at once, or at the end if a cycle may have left its elements unfinished. */
    void whenElementsAreComplete(Runnable check) {
        if (references.mayHaveCycle()) {
            addFinalCheck(Integer.MAX_VALUE, check);
        } else {
            check.run();
        }
    }

    void runFinalChecks() {
        if (!finalChecks.isEmpty()) {
            finalChecks.sort(Comparator.comparingInt(FinalCheck::priority).reversed());
            finalChecks.forEach(each -> each.check.run());
            finalChecks.clear();
        }
    }
}
