package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamField;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The serializable fields that one class declares, which need not be fields of its objects. */
final class SerialFields {
    final SerialMethods methods;

    private final ObjectStreamClass descriptor;
    private final ObjectStreamField[] fields;

    /** Null where the objects have no such field. */
    private final @Nullable FieldSlot[] slots;

    SerialFields(Class<?> level) {
        methods = SerialMethods.of(level);
        descriptor = ObjectStreamClass.lookup(level);
        fields = descriptor.getFields();
        Arrays.sort(fields, Comparator.comparing(field -> Fields.mayLeadBack(field.getType())));
        slots = new FieldSlot[fields.length];
        Fields.ofInstances(level).forEach(field -> {
            int index = indexOf(field.getName());
            if (index >= 0 && fields[index].getType() == field.getType()) {
                slots[index] = new FieldSlot(field);
            }
        });
    }

    boolean isEmpty() {
        return fields.length == 0;
    }

    private int indexOf(String name) {
        int index = fields.length - 1;
        while (index >= 0 && !fields[index].getName().equals(name)) {
            index--;
        }
        return index;
    }

    private int indexOf(String name, Class<?> type) {
        int index = indexOf(name);
        Class<?> declared = index < 0 ? void.class : fields[index].getType();
        if (type.isPrimitive() ? declared != type : declared.isPrimitive()) {
            throw new IllegalArgumentException(descriptor.getName() + " has no serializable " + type + " " + name);
        }
        return index;
    }

    Written valuesOf(Object object) {
        Written written = new Written();
        for (int i = 0; i < fields.length; i++) {
            FieldSlot slot = slots[i];
            if (slot == null) {
                throw new KryoException(descriptor.getName() + " has no field " + fields[i].getName());
            }
            written.values[i] = slot.get(object);
        }
        if (descriptor.forClass() == Throwable.class && object.getClass() == NullPointerException.class) {
            // The JVM derives this message on demand, from bytecode that does not travel.
            written.put("detailMessage", ((Throwable) object).getMessage());
        }
        return written;
    }

    /** Sets each field as soon as it is read, since a cycle may lead back to the object from a later one. */
    void readInto(Kryo kryo, Input input, Object object) {
        for (int i = 0; i < fields.length; i++) {
            Object value = Fields.readValue(kryo, input, fields[i].getType());
            FieldSlot slot = slots[i];
            if (slot != null) {
                slot.set(object, value);
            }
        }
    }

    /** The values that {@code writeObject} gives by name. */
    final class Written extends ObjectOutputStream.PutField {
        private final @Nullable Object[] values = new Object[fields.length];

        void writeTo(Kryo kryo, Output output) {
            for (int i = 0; i < fields.length; i++) {
                Class<?> type = fields[i].getType();
                boolean isUnsetPrimitive = values[i] == null && type.isPrimitive();
                Fields.writeValue(
                        kryo, output, type, isUnsetPrimitive ? Array.get(Array.newInstance(type, 1), 0) : values[i]);
            }
        }

        @Override
        public void put(String name, boolean value) {
            values[indexOf(name, boolean.class)] = value;
        }

        @Override
        public void put(String name, byte value) {
            values[indexOf(name, byte.class)] = value;
        }

        @Override
        public void put(String name, char value) {
            values[indexOf(name, char.class)] = value;
        }

        @Override
        public void put(String name, short value) {
            values[indexOf(name, short.class)] = value;
        }

        @Override
        public void put(String name, int value) {
            values[indexOf(name, int.class)] = value;
        }

        @Override
        public void put(String name, long value) {
            values[indexOf(name, long.class)] = value;
        }

        @Override
        public void put(String name, float value) {
            values[indexOf(name, float.class)] = value;
        }

        @Override
        public void put(String name, double value) {
            values[indexOf(name, double.class)] = value;
        }

        @Override
        public void put(String name, @Nullable Object value) {
            values[indexOf(name, Object.class)] = value;
        }

        @Override
        @SuppressWarnings("deprecation") // it is abstract
        public void write(ObjectOutput out) throws IOException {
            ((ObjectOutputStream) out).writeFields();
        }
    }

    /** The values that {@code readObject} asks for by name. Both sides have the same class, so none is missing. */
    final class Read extends ObjectInputStream.GetField {
        private final @Nullable Object[] values = new Object[fields.length];

        Read(Kryo kryo, Input input) {
            for (int i = 0; i < fields.length; i++) {
                values[i] = Fields.readValue(kryo, input, fields[i].getType());
            }
        }

        private Object primitive(String name, Class<?> type) {
            return Objects.requireNonNull(values[indexOf(name, type)]);
        }

        @Override
        public ObjectStreamClass getObjectStreamClass() {
            return descriptor;
        }

        @Override
        public boolean defaulted(String name) {
            if (indexOf(name) < 0) {
                throw new IllegalArgumentException(descriptor.getName() + " has no serializable field " + name);
            }
            return false;
        }

        @Override
        public boolean get(String name, boolean fallback) {
            return (boolean) primitive(name, boolean.class);
        }

        @Override
        public byte get(String name, byte fallback) {
            return (byte) primitive(name, byte.class);
        }

        @Override
        public char get(String name, char fallback) {
            return (char) primitive(name, char.class);
        }

        @Override
        public short get(String name, short fallback) {
            return (short) primitive(name, short.class);
        }

        @Override
        public int get(String name, int fallback) {
            return (int) primitive(name, int.class);
        }

        @Override
        public long get(String name, long fallback) {
            return (long) primitive(name, long.class);
        }

        @Override
        public float get(String name, float fallback) {
            return (float) primitive(name, float.class);
        }

        @Override
        public double get(String name, double fallback) {
            return (double) primitive(name, double.class);
        }

        @Override
        public @Nullable Object get(String name, @Nullable Object fallback) {
            return values[indexOf(name, Object.class)];
        }
    }
}
