package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.KryoException;
import java.io.OptionalDataException;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The methods by which a serializable class takes part in its serialization. They come from the JDK's factory for
 * serialization libraries, which reaches closed packages too. That is called by reflection, because the compiler warns
 * of every direct use.
 */
record SerialMethods(
        @Nullable MethodHandle writeObject,
        @Nullable MethodHandle readObject,
        @Nullable MethodHandle writeReplace,
        @Nullable MethodHandle readResolve) {

    private static final SerialMethods NONE = new SerialMethods(null, null, null, null);

    private static final ClassValue<SerialMethods> BY_CLASS = new ClassValue<>() {
        @Override
        protected SerialMethods computeValue(Class<?> type) {
            return Serializable.class.isAssignableFrom(type) && !type.isInterface()
                    ? new SerialMethods(
                            find("writeObject", type),
                            find("readObject", type),
                            find("writeReplace", type),
                            find("readResolve", type))
                    : NONE;
        }
    };

    static SerialMethods of(Class<?> type) {
        return BY_CLASS.get(type);
    }

    /** Returns what makes an object by the constructor of its first superclass that is not serializable. */
    static @Nullable Constructor<?> constructorOf(Class<?> type) {
        return (Constructor<?>) askFactory("newConstructorForSerialization", Class.class, type);
    }

    /** Returns what a stream throws for a missing object: at the end of the data, or else before primitive data. */
    static OptionalDataException missingObject(boolean isAtEnd) {
        return (OptionalDataException)
                Objects.requireNonNull(askFactory("newOptionalDataExceptionForSerialization", boolean.class, isAtEnd));
    }

    private static @Nullable MethodHandle find(String method, Class<?> type) {
        MethodHandle handle = (MethodHandle) askFactory(method + "ForSerialization", Class.class, type);
        return handle == null ? null : handle.asType(handle.type().generic());
    }

    private static @Nullable Object askFactory(String method, Class<?> parameter, Object argument) {
        try {
            Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
            return factory.getMethod(method, parameter)
                    .invoke(factory.getMethod("getReflectionFactory").invoke(null), argument);
        } catch (ReflectiveOperationException failure) {
            throw new KryoException(failure);
        }
    }

    /** Calls {@code writeReplace} or {@code readResolve}. */
    static @Nullable Object substitute(MethodHandle method, Object object) {
        try {
            return method.invokeExact(object);
        } catch (Throwable failure) {
            throw new KryoException(failure);
        }
    }
}
