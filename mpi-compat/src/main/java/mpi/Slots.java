package mpi;

import io.tutti.ValueRequest;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The elements of a reference array that a call with {@link MPI#OBJECT}, or with a type made of it, names. */
final class Slots {
    private final @Nullable Object[] array;
    private final int[] indices;
    private final ObjectPolicy policy;

    Slots(@Nullable Object buf, long offset, long count, Datatype type, ObjectPolicy policy) {
        this.policy = policy;
        io.tutti.buffer.Datatype<Object> layout = Datatype.layoutOf(type);
        Object given = count == 0 ? new Object[0] : Arguments.present(buf, ErrorClass.BUFFER, "buffer");
        if (!(given instanceof Object[] references) || !Datatype.isObject(type)) {
            throw new MpiException(
                    ErrorClass.TYPE,
                    "objects need MPI.OBJECT and an array of references, not %s and %s"
                            .formatted(type.base, given.getClass().getTypeName()));
        }
        array = references;
        if (count < 0) {
            throw new MpiException(ErrorClass.COUNT, "a buffer cannot have a count of " + count);
        }
        indices = count == 0 ? new int[0] : select(layout, offset, count, array.length);
    }

    private Slots(@Nullable Object[] array, int[] indices, ObjectPolicy policy) {
        this.array = array;
        this.indices = indices;
        this.policy = policy;
    }

    /** Finds the indices that the items select, by packing an array of the indices that they span with the layout. */
    private static int[] select(io.tutti.buffer.Datatype<Object> layout, long offset, long count, int length) {
        long reach = (count - 1) * layout.extent();
        long low = offset + Math.min(0, layout.trueLowerBound() + Math.min(0, reach)) / Integer.BYTES;
        long high = offset
                + Math.max(0, layout.trueLowerBound() + layout.trueExtent() + Math.max(0, reach)) / Integer.BYTES;
        if (low < 0 || high > length) {
            throw new MpiException(
                    ErrorClass.BUFFER, "the objects would span slots %d to %d of only %d".formatted(low, high, length));
        }
        Buffer<Object> numbers = Buffer.untyped(
                IntStream.range((int) low, (int) high).toArray(), (offset - low) * Integer.BYTES, count, layout);
        int[] chosen = new int[Math.toIntExact(numbers.bytes() / Integer.BYTES)];
        numbers.packInto(Views.bytes(chosen, numbers.bytes()), 0);
        return chosen;
    }

    @Nullable
    Object[] array() {
        return array;
    }

    int size() {
        return indices.length;
    }

    /** The same slots of a copy of the array, filled from bytes. */
    Slots holding(byte[] bytes) {
        Slots copy = new Slots(array.clone(), indices, policy);
        copy.decode(bytes);
        return copy;
    }

    List<@Nullable Object> get() {
        List<@Nullable Object> objects = new ArrayList<>(indices.length);
        for (int index : indices) {
            objects.add(array[index]);
        }
        return objects;
    }

    void set(List<@Nullable Object> objects) {
        if (objects.size() > indices.length) {
            throw new MpiException(
                    ErrorClass.TRUNCATE, "%d objects do not fit %d slots".formatted(objects.size(), indices.length));
        }
        try {
            for (int i = 0; i < objects.size(); i++) {
                array[indices[i]] = objects.get(i);
            }
        } catch (ArrayStoreException e) {
            throw new MpiException(
                    ErrorClass.TYPE, "a " + array.getClass().getTypeName() + " cannot hold a " + e.getMessage(), e);
        }
    }

    byte[] encode() {
        return Serial.write(get(), policy);
    }

    Buffer<byte[]> message() {
        return Buffer.of(Serial.message(get(), policy), io.tutti.buffer.Datatype.OBJECT_BYTES);
    }

    byte[] roomFor(long messageBytes) {
        Serial.checkSize(messageBytes, policy);
        return new byte[(int) messageBytes];
    }

    /** Takes what {@link io.tutti.NonBlocking#receiveBytes} got. */
    void decode(io.tutti.Request receive) {
        decode((byte[]) ((ValueRequest<?>) receive).get());
    }

    void decode(byte[] bytes) {
        set(Serial.read(bytes, policy));
    }

    /** Packs each object behind its own length, so that they can be unpacked in other portions. */
    int pack(Buffer<byte[]> packed, int position) {
        long at = position;
        for (Object object : get()) {
            byte[] bytes = Serial.write(Collections.singletonList(object), policy);
            at = Buffer.of(bytes)
                    .packInto(packed, Buffer.of(new int[] {bytes.length}).packInto(packed, at));
        }
        return (int) at;
    }

    int unpack(Buffer<byte[]> packed, int position) {
        List<@Nullable Object> objects = new ArrayList<>();
        long at = position;
        int[] length = new int[1];
        for (int i = 0; i < indices.length; i++) {
            at = Buffer.of(length).unpackFrom(packed, at);
            if (length[0] < 1 || length[0] > packed.bytes() - at) {
                throw new MpiException(
                        ErrorClass.TRUNCATE, "no packed object starts at position " + (at - Integer.BYTES));
            }
            byte[] bytes = new byte[length[0]];
            at = Buffer.of(bytes).unpackFrom(packed, at);
            objects.addAll(Serial.read(bytes, policy));
        }
        set(objects);
        return (int) at;
    }
}
