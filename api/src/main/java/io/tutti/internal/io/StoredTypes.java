package io.tutti.internal.io;

import io.tutti.buffer.Datatype;
import io.tutti.buffer.Distribution;
import io.tutti.internal.data.TypeMap;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds how datatypes lie in a file, by building them again from stored elements. So distances that were given in items
 * scale, those given in bytes do not, and nothing is padded.
 */
final class StoredTypes {
    private final RepresentationCodec encoding;

    /** A part that is used many times is built once. */
    private final IdentityHashMap<Datatype<?>, Datatype<?>> known = new IdentityHashMap<>();

    StoredTypes(RepresentationCodec encoding) {
        this.encoding = encoding;
    }

    Datatype<?> of(Datatype<?> type) {
        Datatype<?> rebuilt = known.get(type);
        if (rebuilt == null) {
            Datatype.Contents contents = type.contents();
            List<Datatype<?>> parts =
                    contents.types().stream().<Datatype<?>>map(this::of).toList();
            rebuilt = construct(
                    type, contents.combiner(), longs(contents.integers()), longs(contents.addresses()), parts);
            known.put(type, rebuilt);
        }
        return rebuilt;
    }

    private Datatype<?> construct(
            Datatype<?> type, Datatype.Combiner combiner, long[] integers, long[] addresses, List<Datatype<?>> parts) {
        Datatype<?> part = parts.isEmpty() ? type : parts.get(0);
        int n = integers.length == 0 ? 0 : (int) integers[0];
        return switch (combiner) {
            case NAMED -> type.size() == 0 ? type : storedPredefined(type);
            case DUP -> part;
            case CONTIGUOUS -> part.contiguous(integers[0]);
            case VECTOR -> part.vector(integers[0], integers[1], integers[2]);
            case HVECTOR -> part.hvector(integers[0], integers[1], addresses[0]);
            case INDEXED -> part.indexed(range(integers, 1, n), range(integers, 1 + n, n));
            case HINDEXED -> part.hindexed(range(integers, 1, n), addresses);
            case INDEXED_BLOCK -> part.indexedBlock(integers[1], range(integers, 2, n));
            case HINDEXED_BLOCK -> part.hindexedBlock(integers[1], addresses);
            case RESIZED -> part.resized(addresses[0], addresses[1]);
            case STRUCT ->
                Datatype.struct(IntStream.range(0, n)
                        .mapToObj(i -> new Datatype.Field(addresses[i], integers[1 + i], parts.get(i)))
                        .toArray(Datatype.Field[]::new));
            case SUBARRAY ->
                part.subarray(
                        range(integers, 1, n),
                        range(integers, 1 + n, n),
                        range(integers, 1 + 2 * n, n),
                        order(integers));
            case DARRAY -> part.darray((int) integers[1], distributions(integers), order(integers));
        };
    }

    private Datatype<?> storedPredefined(Datatype<?> type) {
        long[] bytes = {0};
        TypeMap.of(type)
                .walk(
                        0,
                        type.size(),
                        (at, length, element) -> bytes[0] += length / element.size() * encoding.bytesOf(element));
        return Datatype.BYTE.contiguous(bytes[0]);
    }

    private static List<Distribution> distributions(long[] integers) {
        int n = (int) integers[2];
        List<Distribution.Kind> kinds =
                List.of(Distribution.Kind.BLOCK, Distribution.Kind.CYCLIC, Distribution.Kind.NONE);
        return IntStream.range(3, 3 + n)
                .mapToObj(d -> new Distribution(
                        kinds.get((int) integers[d + n]), integers[d], (int) integers[d + 3 * n], integers[d + 2 * n]))
                .toList();
    }

    private static Datatype.Order order(long[] integers) {
        return integers[integers.length - 1] == 0 ? Datatype.Order.ROW_MAJOR : Datatype.Order.COLUMN_MAJOR;
    }

    private static long[] range(long[] values, int first, int length) {
        return Arrays.copyOfRange(values, first, first + length);
    }

    private static long[] longs(List<Long> values) {
        return values.stream().mapToLong(Long::longValue).toArray();
    }
}
