package io.tutti.internal.data;

import static io.tutti.internal.data.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.attribute.AttributeKey;
import io.tutti.attribute.Attributes;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.buffer.Datatype.Field;
import io.tutti.buffer.Distribution;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DatatypeTest {
    @Test
    void pairsArePaddedLikeCStructs() {
        assertThat(Stream.of(Datatype.SHORT_INT, Datatype.FLOAT_INT, Datatype.DOUBLE_INT, Datatype.DOUBLE2)
                        .map(type -> type.size() + "/" + type.extent()))
                .containsExactly("6/8", "8/8", "12/16", "16/16");
    }

    @Test
    void markersFixTheBoundsOfEveryTypeBuiltOnThem() {
        Datatype<?> marked = Datatype.struct(
                new Field(-3, 1, Datatype.LOWER_BOUND),
                new Field(0, 1, Datatype.INT),
                new Field(6, 1, Datatype.UPPER_BOUND));
        assertThat(marked.contiguous(2).lowerBound()).isEqualTo(-3);
        assertThat(marked.contiguous(2).upperBound()).isEqualTo(15);
    }

    @Test
    void contentsAreTheArgumentsAtTheTimeOfTheCall() {
        long[] displacements = {16, 0};
        Datatype<?> type = Datatype.INT.hindexed(new long[] {2, 3}, displacements);
        displacements[0] = 99;
        assertThat(type.contents())
                .isEqualTo(new Datatype.Contents(
                        Datatype.Combiner.HINDEXED, List.of(2L, 2L, 3L), List.of(16L, 0L), List.of(Datatype.INT)));
    }

    @Test
    void aBillionRegularBlocksCostNothing() {
        Datatype<?> type = Datatype.INT.vector(1 << 30, 1, 2);
        List<Long> offsets = new ArrayList<>();
        TypeMap.of(type).walk(type.size() - 8, 8, (offset, length, element) -> offsets.add(offset));
        assertThat(offsets).containsExactly((8L << 30) - 16, (8L << 30) - 8);
        assertThat(LayoutCodec.encode(type)).hasSizeLessThan(64);
    }

    @Test
    void touchingBlocksAreOneRun() {
        List<Long> lengths = new ArrayList<>();
        TypeMap.of(Datatype.INT.indexedBlock(2, 0, 2, 4, 9))
                .walk(0, 32, (offset, length, element) -> lengths.add(length));
        assertThat(lengths).containsExactly(24L, 8L);
    }

    @Test
    void theDeepestTypeCrossesTheWireAndOneMoreLevelIsRefused() {
        Datatype<byte[]> type = Datatype.BYTE;
        for (int i = 0; i < Datatype.MAX_NESTING; i++) {
            type = i < 40
                    ? Datatype.struct(new Field(0, 1, type), new Field(type.extent() + 1, 1, type))
                    : type.hindexedBlock(1, 1);
        }
        byte[] wire = LayoutCodec.encode(type);
        assertThat(LayoutCodec.decode(wire, 0, wire.length).size()).isEqualTo(1L << 40);
        Datatype<?> deepest = type;
        assertFails(ErrorClass.TYPE, "at most 64", () -> deepest.contiguous(1));
    }

    @Test
    void badArgumentsAreNamed() {
        assertFails(ErrorClass.COUNT, "-2", () -> Datatype.INT.vector(1, -2, 1));
        assertFails(ErrorClass.COUNT, "does not fit a long", () -> Datatype.INT.contiguous(Long.MAX_VALUE / 2));
        assertFails(
                ErrorClass.COUNT,
                "does not fit a long",
                () -> Datatype.INT.hindexedBlock(1, Long.MIN_VALUE + 9, Long.MAX_VALUE - 9));
        assertFails(ErrorClass.ARG, "not 1", () -> Datatype.INT.indexed(new long[2], new long[1]));
        assertFails(
                ErrorClass.ARG,
                "dimension of 4",
                () -> Datatype.INT.subarray(new long[] {4}, new long[] {3}, new long[] {2}, Datatype.Order.ROW_MAJOR));
        assertFails(
                ErrorClass.RANK,
                "rank 2",
                () -> Datatype.INT.darray(2, List.of(Distribution.block(9, 2)), Datatype.Order.ROW_MAJOR));
        assertFails(ErrorClass.ARG, "blocks of 4", () -> new Distribution(Distribution.Kind.BLOCK, 9, 2, 4));
    }

    @Test
    void attributesAreCopiedAndDeletedByTheirCallbacks() {
        List<Integer> deleted = new ArrayList<>();
        AttributeKey<Integer> inherited = AttributeKey.of(
                "inherited", (owner, value) -> Optional.of(value + 1), (owner, value) -> deleted.add(value));
        AttributeKey<String> own = AttributeKey.of("own");
        Datatype<?> type = Datatype.INT.duplicate();
        type.attributes().set(inherited, 1);
        type.attributes().set(inherited, 10);
        type.attributes().set(own, "x");
        Attributes copy = type.duplicate().attributes();
        assertThat(copy.get(own)).isEmpty();
        copy.clear();
        assertThat(deleted).containsExactly(1, 11);
        type.attributes()
                .set(
                        AttributeKey.of(
                                "broken",
                                (owner, value) -> {
                                    throw new MpiException(ErrorClass.OTHER, "no copy");
                                },
                                (owner, value) -> {}),
                        0);
        assertFails(ErrorClass.OTHER, "no copy", type::duplicate);
        assertThat(deleted).containsExactly(1, 11, 11);
    }

    @Test
    void predefinedTypesRefuseToChange() {
        assertFails(ErrorClass.TYPE, "shared constant", () -> Datatype.INT.setName("mine"));
        assertFails(
                ErrorClass.ARG,
                "shared constant",
                () -> Datatype.INT.attributes().set(AttributeKey.of("key"), 1));
    }

    @Test
    void codesAreSafeForAnyValue() {
        byte ints = Region.of(Buffer.of(new int[1])).elementCode();
        assertThat(Elements.compatible(ints, Region.of(Buffer.of(new double[1])).elementCode()))
                .isFalse();
        assertThat(Elements.compatible(ints, Region.allocate(Datatype.DOUBLE, 8).elementCode()))
                .isTrue();
        assertThat(Elements.name(ints)).isEqualTo("INT");
        assertThat(Elements.name((byte) -7)).contains("-7");
        assertThat(ErrorClass.predefined()).allMatch(each -> ErrorClass.ofCode(each.code()) == each);
        assertThat(ErrorClass.ofCode(-1)).isSameAs(ErrorClass.UNKNOWN);
    }

    @Test
    void aSubarrayMayBeEmpty() {
        // A size, a start with no items from it, and the extent of three such rows.
        for (long[] rows : new long[][] {{4, 2, 48}, {4, 4, 48}, {4, 6, 48}, {0, 0, 0}}) {
            for (Datatype.Order order : Datatype.Order.values()) {
                Datatype<int[]> box = Datatype.INT.subarray(
                        new long[] {3, rows[0]}, new long[] {2, 0}, new long[] {1, rows[1]}, order);
                assertThat(List.of(box.size(), box.lowerBound(), box.extent())).containsExactly(0L, 0L, rows[2]);
                assertThat(Buffer.of(new int[0], 0, 1, box).bytes()).isZero();
            }
        }
    }

    @Test
    void theManualsSubarrayAndDarraySelectWhatItSays() {
        int[] grid = IntStream.range(0, 24).toArray();
        Datatype<int[]> interior = Datatype.INT.subarray(
                new long[] {4, 6}, new long[] {2, 4}, new long[] {1, 1}, Datatype.Order.ROW_MAJOR);
        Datatype<int[]> share = Datatype.INT.darray(
                1, List.of(Distribution.block(4, 2), Distribution.cyclic(6, 2, 1)), Datatype.Order.ROW_MAJOR);
        int[] chosen = new int[14];
        Buffer<byte[]> packed = Buffer.untyped(chosen, 0, 56, Datatype.BYTE);
        Buffer.of(grid, share).packInto(packed, Buffer.of(grid, interior).packInto(packed, 0));
        assertThat(chosen).containsExactly(7, 8, 9, 10, 13, 14, 15, 16, 1, 3, 5, 7, 9, 11);
    }
}
