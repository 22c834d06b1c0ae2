package io.tutti.internal.data;

import static io.tutti.internal.data.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class BufferTest {
    private static double[] values(Buffer<?> buffer) {
        double[] values = new double[(int) buffer.bytes() / Double.BYTES];
        Region.copy(Region.of(buffer), 0, Region.of(Buffer.of(values)), 0, buffer.bytes());
        return values;
    }

    @Test
    void everyKindOfNioBufferGivesItsRemainingValues() {
        List<DoubleBuffer> kinds =
                new ArrayList<>(List.of(DoubleBuffer.allocate(6).position(2).slice()));
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            for (ByteBuffer bytes : List.of(ByteBuffer.allocate(40), ByteBuffer.allocateDirect(40))) {
                kinds.add(bytes.position(3).slice().order(order).position(2).asDoubleBuffer());
            }
        }
        for (DoubleBuffer nio : kinds) {
            nio.put(new double[] {1, 2, 3, 4}).position(1).limit(3);
            assertThat(values(Buffer.of(nio.asReadOnlyBuffer()))).containsExactly(2, 3);
            Region.copy(Region.of(Buffer.of(new double[] {7})), 0, Region.of(Buffer.of(nio)), 8, 8);
            assertThat(nio).isEqualTo(DoubleBuffer.wrap(new double[] {2, 7}));
            assertFails(
                    ErrorClass.BUFFER,
                    "read-only",
                    () -> Buffer.of(nio.asReadOnlyBuffer()).unpackFrom(Buffer.of(new byte[16]), 0));
        }
    }

    @Test
    void aWrappedStringCanBeSent() {
        char[] text = new char[3];
        Region.copy(Region.of(Buffer.of(CharBuffer.wrap("tutti", 1, 4))), 0, Region.of(Buffer.of(text)), 0, 6);
        assertThat(text).containsExactly('u', 't', 't');
    }

    @Test
    void rowsSlicesAndConcatenationsAreOneStream() {
        Buffer<double[]> rows = Buffer.ofRows(new double[][] {{1, 2}, {}, {3}, {4, 5, 6}});
        assertThat(values(rows.slice(1, 5).slice(0, 3))).containsExactly(2, 3, 4);
        double[] matrix = new double[12];
        Buffer<double[]> column = Buffer.of(matrix, 1, 6, Datatype.DOUBLE.resized(0, 16));
        Region.copy(Region.of(rows), 0, Region.of(column), 0, 48);
        assertThat(matrix).containsExactly(0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6);
        assertThat(values(Region.concat(
                        List.of(Region.of(column.slice(4, 2)), Region.EMPTY, Region.of(rows.slice(0, 1))))))
                .containsExactly(5, 6, 1);
        Region<?> neighbours =
                Region.concat(List.of(Region.of(Buffer.of(matrix, 1, 2)), Region.of(Buffer.of(matrix, 3, 1))));
        assertThat(neighbours.isContiguous()).isTrue();
        assertThat(values(neighbours)).containsExactly(1, 0, 2);
    }

    @Test
    void packAndUnpackAdvanceAPosition() {
        Buffer<byte[]> packed = Buffer.of(new byte[12]);
        long position = Buffer.of(new double[] {2.5})
                .packInto(packed, Buffer.of(new int[] {7}).packInto(packed, 0));
        double[] unpacked = new double[1];
        assertThat(Buffer.of(unpacked).unpackFrom(packed, 4))
                .isEqualTo(position)
                .isEqualTo(12);
        assertThat(unpacked).containsExactly(2.5);
        assertFails(ErrorClass.TRUNCATE, "of only 12", () -> Buffer.of(unpacked).packInto(packed, 5));
    }

    @Test
    void offsetsReachPastTwoGibibytes() {
        double[] row = new double[1 << 17];
        row[row.length - 1] = 42;
        double[][] rows = new double[5000][];
        Arrays.fill(rows, row);
        for (Buffer<?> large :
                List.of(Buffer.ofRows(rows), Buffer.of(row, 0, 1, Datatype.DOUBLE.vector(5000, row.length, 0)))) {
            double[] tail = new double[2];
            assertThat(large.bytes()).isEqualTo(5000L << 20);
            Region.copy(Region.of(large), (4999L << 20) - 8, Region.of(Buffer.of(tail)), 0, 16);
            assertThat(tail).containsExactly(42, 0);
        }
        assertFails(ErrorClass.NO_MEM, "scratch", () -> Region.allocate(1L << 50));
    }

    @Test
    void everyBoundIsCheckedOnWrapping() {
        int[] array = new int[4];
        assertFails(ErrorClass.BUFFER, "length 4", () -> Buffer.of(array, 2, 3));
        assertFails(ErrorClass.BUFFER, "length 4", () -> Buffer.of(array, Long.MAX_VALUE, Long.MAX_VALUE));
        assertFails(ErrorClass.COUNT, "-1", () -> Buffer.of(array, 0, -1));
        assertFails(ErrorClass.COUNT, "does not fit a long", () -> Buffer.of(array, 0, 1L << 62, Datatype.INT));
        assertFails(ErrorClass.COUNT, "whole number", () -> Buffer.of(array, Datatype.INT.contiguous(3)));
        assertFails(ErrorClass.BUFFER, "-4", () -> Buffer.of(array, 0, 1, Datatype.INT.vector(2, 1, -1)));
        assertFails(ErrorClass.BUFFER, "not within", () -> Buffer.of(array).slice(3, 2));
        assertFails(
                ErrorClass.BUFFER,
                "would span",
                () -> Region.of(Buffer.of(array)).view(9, 1, Datatype.LONG));
        assertFails(ErrorClass.BUFFER, "null", () -> Buffer.ofRows(new int[1][]));
        assertFails(ErrorClass.BUFFER, "String[]", () -> Buffer.untyped(new String[1], 0, 1, Datatype.BYTE));
    }

    @Test
    void onlyTheFormThatSaysSoReachesBeforeASlice() {
        Datatype<double[]> backward = Datatype.DOUBLE.vector(3, 1, -1);
        List<DoubleBuffer> kinds = List.of(
                DoubleBuffer.allocate(4),
                ByteBuffer.allocate(32).order(ByteOrder.nativeOrder()).asDoubleBuffer(),
                ByteBuffer.allocateDirect(32).order(ByteOrder.nativeOrder()).asDoubleBuffer());
        for (DoubleBuffer whole : kinds) {
            DoubleBuffer outer = whole.put(new double[] {1, 2, 3, 4}).slice(1, 2);
            DoubleBuffer inner = outer.slice(1, 1).asReadOnlyBuffer();
            assertThat(values(Buffer.untypedAround(inner, 0, 1, backward))).containsExactly(3, 2, 1);
            assertFails(ErrorClass.BUFFER, "-16", () -> Buffer.untyped(inner, 0, 1, backward));
            assertFails(ErrorClass.BUFFER, "-8", () -> Buffer.untypedAround(outer, 0, 1, backward));
            assertFails(ErrorClass.BUFFER, "of only 24", () -> Buffer.untypedAround(inner, 8, 1, backward));
        }
    }
}
