package io.tutti.records;

import static java.lang.invoke.MethodType.methodType;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A record of primitives as its fields, end to end and little-endian. One method handle writes all fields and another
 * reads them, so that the JIT compiles each as if it were written by hand.
 */
final class PackedRecord<T> {
    private static final int MAX_BYTES = Integer.MAX_VALUE - 8;

    /** How a {@link ByteBuffer} holds a primitive: its methods are {@code get} and {@code put} with the suffix. */
    private record Stored(Class<?> type, String suffix, int bytes) {}

    private static final Map<Class<?>, Stored> STORED = Map.of(
            boolean.class, new Stored(byte.class, "", Byte.BYTES),
            byte.class, new Stored(byte.class, "", Byte.BYTES),
            char.class, new Stored(char.class, "Char", Character.BYTES),
            short.class, new Stored(short.class, "Short", Short.BYTES),
            int.class, new Stored(int.class, "Int", Integer.BYTES),
            long.class, new Stored(long.class, "Long", Long.BYTES),
            float.class, new Stored(float.class, "Float", Float.BYTES),
            double.class, new Stored(double.class, "Double", Double.BYTES));

    private static final ClassValue<Optional<PackedRecord<?>>> PACKINGS = new ClassValue<>() {
        @Override
        protected Optional<PackedRecord<?>> computeValue(Class<?> type) {
            RecordComponent[] components = type.isRecord() ? type.getRecordComponents() : new RecordComponent[0];
            boolean isPackable = components.length > 0
                    && Arrays.stream(components)
                            .allMatch(component -> component.getType().isPrimitive())
                    && type.getModule().isOpen(type.getPackageName(), PackedRecord.class.getModule());
            try {
                return isPackable ? Optional.of(new PackedRecord<>(type, components)) : Optional.empty();
            } catch (ReflectiveOperationException e) {
                throw new MpiException(ErrorClass.TYPE, "cannot pack " + type.getName() + ": " + e, e);
            }
        }
    };

    private final Class<T> type;
    private final String signature;
    private final int recordBytes;

    /** {@code (ByteBuffer, Object) void} */
    private final MethodHandle writer;

    /** {@code (ByteBuffer) Object} */
    private final MethodHandle reader;

    private PackedRecord(Class<T> type, RecordComponent[] components) throws ReflectiveOperationException {
        this.type = type;
        signature =
                Arrays.stream(components).map(RecordComponent::toString).collect(Collectors.joining(", ", "(", ")"));
        MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
        Class<?>[] types =
                Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
        MethodHandle[] gets = new MethodHandle[types.length];
        MethodHandle puts = MethodHandles.empty(methodType(void.class, ByteBuffer.class, Object.class));
        int bytes = 0;
        for (int i = 0; i < types.length; i++) {
            Stored stored = Objects.requireNonNull(STORED.get(types[i]));
            bytes += stored.bytes;
            gets[i] = MethodHandles.explicitCastArguments(
                    lookup.findVirtual(ByteBuffer.class, "get" + stored.suffix, methodType(stored.type)),
                    methodType(types[i], ByteBuffer.class));
            // The field and not its accessor, which a record may override.
            MethodHandle field = MethodHandles.explicitCastArguments(
                    lookup.findGetter(type, components[i].getName(), types[i]), methodType(stored.type, Object.class));
            MethodHandle put = lookup.findVirtual(
                    ByteBuffer.class, "put" + stored.suffix, methodType(ByteBuffer.class, stored.type));
            puts = MethodHandles.foldArguments(
                    MethodHandles.filterArguments(put, 1, field).asType(puts.type()), puts);
        }
        recordBytes = bytes;
        writer = puts;
        MethodHandle make =
                MethodHandles.filterArguments(lookup.findConstructor(type, methodType(void.class, types)), 0, gets);
        reader = MethodHandles.permuteArguments(make, methodType(type, ByteBuffer.class), new int[types.length])
                .asType(methodType(Object.class, ByteBuffer.class));
    }

    /** Returns nothing for a type that is no record of primitives, or whose module keeps it closed. */
    @SuppressWarnings("unchecked") // each is filed under its own type
    static <T> Optional<PackedRecord<T>> of(Class<T> type) {
        return PACKINGS.get(type).map(packing -> (PackedRecord<T>) packing);
    }

    Buffer<byte[]> pack(List<T> items) {
        if (items.size() > MAX_BYTES / recordBytes) {
            throw new MpiException(
                    ErrorClass.COUNT,
                    "%d records of %d bytes are past the 2 GiB that one rank can receive"
                            .formatted(items.size(), recordBytes));
        }
        ByteBuffer packed = ByteBuffer.allocate(items.size() * recordBytes).order(ByteOrder.LITTLE_ENDIAN);
        try {
            for (Object item : items) {
                writer.invokeExact(packed, item);
            }
        } catch (Throwable e) {
            throw failure("pack", e);
        }
        return Buffer.of(packed.array());
    }

    List<T> unpack(byte[] bytes) {
        ByteBuffer packed = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        List<T> items = new ArrayList<>(bytes.length / recordBytes);
        try {
            while (packed.hasRemaining()) {
                items.add(type.cast((Object) reader.invokeExact(packed)));
            }
        } catch (Throwable e) {
            throw failure("unpack", e);
        }
        return items;
    }

    private MpiException failure(String action, Throwable cause) {
        return new MpiException(
                cause instanceof OutOfMemoryError ? ErrorClass.NO_MEM : ErrorClass.TYPE,
                "cannot " + action + " " + type.getName() + ": " + cause,
                cause);
    }

    /** Names the components, on which the ranks must agree. */
    @Override
    public String toString() {
        return signature;
    }
}
