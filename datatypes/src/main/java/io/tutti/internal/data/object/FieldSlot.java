package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.KryoException;
import java.lang.reflect.Field;
import java.util.Objects;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** Gets and sets one instance field, even in a closed package. */
final class FieldSlot {
    private final Field field;
    private final Class<?> type;
    private final char typeCode;
    private final long offset;

    FieldSlot(Field field) {
        this.field = field;
        type = field.getType();
        typeCode = type.descriptorString().charAt(0);
        offset = UnsafeApi.objectFieldOffset(field);
    }

    static FieldSlot of(Class<?> owner, String name) {
        return new FieldSlot(Fields.ofInstances(owner)
                .filter(each -> each.getName().equals(name))
                .findAny()
                .orElseThrow());
    }

    Class<?> type() {
        return type;
    }

    @Nullable
    Object get(Object object) {
        Object owner = field.getDeclaringClass().cast(object);
        return switch (typeCode) {
            case 'Z' -> UnsafeApi.getBoolean(owner, offset);
            case 'B' -> UnsafeApi.getByte(owner, offset);
            case 'C' -> UnsafeApi.getChar(owner, offset);
            case 'S' -> UnsafeApi.getShort(owner, offset);
            case 'I' -> UnsafeApi.getInt(owner, offset);
            case 'J' -> UnsafeApi.getLong(owner, offset);
            case 'F' -> UnsafeApi.getFloat(owner, offset);
            case 'D' -> UnsafeApi.getDouble(owner, offset);
            default -> UnsafeApi.getReference(owner, offset);
        };
    }

    void set(Object object, @Nullable Object value) {
        Object owner = field.getDeclaringClass().cast(object);
        if (type.isPrimitive()) {
            setPrimitive(owner, Objects.requireNonNull(value));
        } else if (value == null || type.isInstance(value)) {
            UnsafeApi.putReference(owner, offset, value);
        } else {
            throw new KryoException("the field %s.%s cannot hold a %s"
                    .formatted(
                            field.getDeclaringClass().getName(),
                            field.getName(),
                            value.getClass().getTypeName()));
        }
    }

    private void setPrimitive(Object owner, Object value) {
        switch (typeCode) {
            case 'Z' -> UnsafeApi.putBoolean(owner, offset, (boolean) value);
            case 'B' -> UnsafeApi.putByte(owner, offset, (byte) value);
            case 'C' -> UnsafeApi.putChar(owner, offset, (char) value);
            case 'S' -> UnsafeApi.putShort(owner, offset, (short) value);
            case 'I' -> UnsafeApi.putInt(owner, offset, (int) value);
            case 'J' -> UnsafeApi.putLong(owner, offset, (long) value);
            case 'F' -> UnsafeApi.putFloat(owner, offset, (float) value);
            default -> UnsafeApi.putDouble(owner, offset, (double) value);
        }
    }
}
