package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.DefaultSerializer;
import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.KryoSerializable;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import java.io.Externalizable;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Chooses how the objects of a class travel. */
final class Serializers {
    private Serializers() {}

    /** Returns whether Kryo's own serializer for a class, if it has one, keeps all of its state. */
    static boolean suitsKryo(Class<?> type) {
        if (Enum.class.isAssignableFrom(type)
                || EnumSet.class.isAssignableFrom(type)
                || KryoSerializable.class.isAssignableFrom(type)
                || type.isAnnotationPresent(DefaultSerializer.class)) {
            return true;
        }
        // Kryo drops a locale's script, the offset of an ambiguous time, a timestamp's nanoseconds and a zone's rules.
        boolean isLossy = type == Locale.class
                || type == ZonedDateTime.class
                || type.getName().equals("java.sql.Timestamp")
                || TimeZone.class.isAssignableFrom(type)
                || Calendar.class.isAssignableFrom(type);
        return JdkTypes.isJdk(type) && !isLossy && !type.isArray() && type != Class.class && !isContainer(type);
    }

    static Serializer<?> of(Class<?> type) {
        if (type.isArray()) {
            return type.getComponentType().isPrimitive() ? new PrimitiveArrays() : new ObjectArrays();
        }
        if (type.isHidden() || Proxy.isProxyClass(type)) {
            return new Refused(type.getName() + " is generated at run time, so no other process has it");
        }
        Serializer<?> ofJdk = JdkTypes.isJdk(type) ? ofJdk(type) : null;
        if (ofJdk != null) {
            return ofJdk;
        }
        return Singletons.around(type, ContainerCheck.around(type, Substitution.around(type, ofState(type))));
    }

    private static @Nullable Serializer<?> ofJdk(Class<?> type) {
        if (type == Class.class) {
            return new ClassLiterals();
        }
        if (Path.class.isAssignableFrom(type)) {
            return new FilePaths();
        }
        if (ByteBuffer.class.isAssignableFrom(type)) {
            return new ByteBuffers();
        }
        if (Map.Entry.class.isAssignableFrom(type)) {
            return new Entries();
        }
        return Containers.handles(type) ? new Containers(type) : null;
    }

    @SuppressWarnings("unchecked") // Kryo passes it only objects of this type
    private static Serializer<Object> ofState(Class<?> type) {
        if (type.isRecord()) {
            return new Records((Class<Object>) type);
        }
        if (Externalizable.class.isAssignableFrom(type)) {
            return new ExternalForm();
        }
        if (Containers.handles(type)) {
            return new Containers(type);
        }
        Class<?> closed = Fields.closedLevel(type);
        if (closed != null) {
            String cure =
                    JdkTypes.isJdk(closed) ? "" : " until its module says 'opens " + closed.getPackageName() + "'";
            return new Refused(type.getName() + " is not serializable, and the fields of " + closed.getName()
                    + " are closed" + cure);
        }
        return Fields.levels(type).anyMatch(SerialForm::isCustomIn)
                ? new SerialForm(type)
                : new Fields(type, level -> true);
    }

    static boolean isContainer(Class<?> type) {
        return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
    }

    /** Fails only on an object, since an array or a null field of such a class can be sent. */
    private static final class Refused extends Serializer<Object> {
        private final String reason;

        Refused(String reason) {
            this.reason = reason + "; make the field that holds it transient, or use ObjectPolicy.withCodec";
        }

        @Override
        public void write(Kryo kryo, Output output, Object object) {
            throw new KryoException(reason);
        }

        @Override
        public Object read(Kryo kryo, Input input, Class<?> type) {
            throw new KryoException(reason);
        }
    }
}
