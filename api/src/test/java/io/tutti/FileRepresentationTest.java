package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.buffer.Datatype.Field;
import io.tutti.buffer.Datatype.Order;
import io.tutti.buffer.Distribution;
import io.tutti.error.ErrorClass;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FileRepresentationTest extends OnFiles {
    /** Stores longs in four bytes. */
    private static final DataRepresentation NARROW = new DataRepresentation() {
        @Override
        public String name() {
            return "narrow";
        }

        @Override
        public int bytesOf(Datatype<?> element) {
            return Integer.BYTES;
        }

        @Override
        public void write(Datatype<?> element, ByteBuffer memory, ByteBuffer file) {
            while (memory.hasRemaining()) {
                file.putInt(Math.toIntExact(memory.getLong()));
            }
        }

        @Override
        public void read(Datatype<?> element, ByteBuffer file, ByteBuffer memory) {
            while (file.hasRemaining()) {
                memory.putLong(file.getInt());
            }
        }
    };

    @Test
    void external32IsBigEndianWithoutPadding() throws IOException {
        Datatype<byte[]> record = Datatype.struct(
                new Field(0, 1, Datatype.FLOAT_COMPLEX),
                new Field(8, 1, Datatype.DOUBLE),
                new Field(16, 1, Datatype.SHORT));
        int count = 2000;
        ByteBuffer memory = ByteBuffer.allocate(24 * count).order(ByteOrder.nativeOrder());
        ByteBuffer expected = ByteBuffer.allocate(18 * count);
        for (short i = 0; i < count; i++) {
            memory.position(24 * i).putFloat(i).putFloat(-i).putDouble(i / 3.0).putShort(i);
            expected.putFloat(i).putFloat(-i).putDouble(i / 3.0).putShort(i);
        }
        onFile(Info.of("cb_buffer_size", "1001"), (world, file) -> {
            file.setView(new FileView(0, record, record, DataRepresentation.named("external32")));
            assertThat(file.extentOf(record)).isEqualTo(18);
            file.writeAll(world.rank() == 1 ? Buffer.of(memory.array(), record) : Buffer.empty());
            byte[] read = new byte[memory.capacity()];
            assertThat(file.readAt(0, Buffer.of(read, record)).count(record)).isEqualTo(count);
            assertThat(read).isEqualTo(memory.array());
        });
        assertThat(Files.readAllBytes(path)).isEqualTo(expected.array());

        DataRepresentation external = DataRepresentation.EXTERNAL32;
        Buffer<byte[]> records = Buffer.of(memory.array(), record);
        byte[] packed = new byte[3 + (int) external.packedBytes(records)];
        assertThat(external.pack(records, Buffer.of(packed), 3)).isEqualTo(packed.length);
        assertThat(ByteBuffer.wrap(packed).position(3)).isEqualTo(expected.clear());
        byte[] unpacked = new byte[memory.capacity()];
        assertThat(external.unpack(Buffer.of(packed), 3, Buffer.of(unpacked, record)))
                .isEqualTo(packed.length);
        assertThat(unpacked).isEqualTo(memory.array());
    }

    @Test
    void packingTakesTheRoomThatTheRepresentationNeeds() {
        byte[] bytes = new byte[8];
        Buffer<byte[]> packed = Buffer.of(bytes);
        Buffer<long[]> two = Buffer.of(new long[] {1, 258});
        assertThat(NARROW.pack(two, packed, 0)).isEqualTo(8);
        assertThat(bytes).containsExactly(0, 0, 0, 1, 0, 0, 1, 2);
        assertThat(NARROW.pack(two.slice(0, 0), packed, 8)).isEqualTo(8);
        fails(ErrorClass.TRUNCATE, "takes 16 bytes", () -> DataRepresentation.EXTERNAL32.pack(two, packed, 0));
        fails(ErrorClass.TRUNCATE, "position 1", () -> NARROW.unpack(packed, 1, two));
        fails(ErrorClass.ARG, "position -1", () -> NARROW.pack(two, packed, -1));
        fails(ErrorClass.CONVERSION, "narrow", () -> NARROW.pack(Buffer.of(new long[] {1L << 40}), packed, 0));
    }

    @Test
    void aRankWithNoRowsTakesPartWithAnEmptySubarray() throws IOException {
        onFile((world, file) -> {
            long[] rows = world.rank() == 0 ? new long[] {5} : new long[0];
            Datatype<long[]> own = Datatype.LONG.subarray(
                    new long[] {1}, new long[] {rows.length}, new long[] {world.rank()}, Order.ROW_MAJOR);
            file.setView(new FileView(0, Datatype.LONG, own));
            file.writeAll(Buffer.of(rows));
        });
        assertThat(storedLongs()).containsExactly(5);
    }

    @Test
    void aUsersRepresentationScalesTheFiletype() throws IOException {
        onFile(Info.of("cb_buffer_size", "10"), (world, file) -> {
            int rank = world.rank();
            Datatype<long[]> columns = Datatype.LONG.darray(
                    rank, List.of(Distribution.none(2), Distribution.cyclic(6, RANKS, 1)), Order.ROW_MAJOR);
            file.setView(new FileView(0, Datatype.LONG, columns, NARROW));
            file.writeAll(Buffer.of(new long[] {rank, 3 + rank, 6 + rank, 9 + rank}));
            assertThat(file.position()).isEqualTo(4);
            file.setSize(46); // within the last value
            long[] read = {-1, -1, -1, -1, -1};
            assertThat(file.readAtAll(0, Buffer.of(read)).count(Datatype.LONG)).isEqualTo(rank == 2 ? 3 : 4);
            assertThat(read).containsExactly(rank, 3 + rank, 6 + rank, rank == 2 ? -1 : 9 + rank, -1);
            fails(
                    ErrorClass.CONVERSION,
                    "integer overflow",
                    () -> file.writeAll(Buffer.of(new long[] {0, rank == 1 ? 1L << 40 : 0})));
        });
        ByteBuffer stored = ByteBuffer.wrap(Files.readAllBytes(path));
        assertThat(IntStream.range(0, 11).map(i -> stored.getInt())).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    }

    @Test
    void distancesInItemsScaleAndThoseInBytesDoNot() {
        Datatype<long[]> type = Datatype.LONG;
        long[] lengths = {1, 2};
        onFile((world, file) -> {
            file.setView(new FileView(0, type, type, NARROW));
            assertThat(Stream.<Datatype<?>>of(
                                    type.duplicate().contiguous(3),
                                    type.vector(2, 1, 5),
                                    type.hvector(2, 1, 40),
                                    type.indexed(lengths, new long[] {0, 4}),
                                    type.hindexed(lengths, new long[] {0, 32}),
                                    type.indexedBlock(2, 0, 7),
                                    type.hindexedBlock(2, 0, 56),
                                    type.subarray(new long[] {3, 4}, lengths, lengths, Order.COLUMN_MAJOR),
                                    type.resized(0, 100),
                                    Datatype.LONG_INT)
                            .map(file::extentOf))
                    .containsExactly(12L, 24L, 44L, 24L, 40L, 36L, 64L, 48L, 100L, 8L);
        });
        fails(ErrorClass.UNSUPPORTED_DATAREP, "'vax'", () -> DataRepresentation.named("vax"));
    }
}
