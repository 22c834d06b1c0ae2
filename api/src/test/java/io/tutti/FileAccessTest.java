package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.ParallelFile.Whence;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.op.LongOp;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileAccessTest extends OnFiles {

    @Test
    void pointersCountElementsOfTheView() throws IOException {
        onFile((world, file) -> {
            int rank = world.rank();
            file.setView(interleaved(rank, Datatype.LONG));
            assertThat(file.write(Buffer.of(new long[] {rank, 3 + rank})).count(Datatype.LONG))
                    .isEqualTo(2);
            file.writeAt(3, Buffer.of(new long[] {9 + rank}));
            assertThat(file.position()).isEqualTo(2);
            file.writeAll(Buffer.of(new long[] {6 + rank}));
            assertThat(file.byteOffset(2)).isEqualTo(48 + 8 * rank);
            assertThat(file.size()).isEqualTo(96);

            long[] read = {-1, -1, -1};
            file.seek(-1, Whence.END);
            file.seek(-1, Whence.CURRENT);
            assertThat(file.read(Buffer.of(read)).count(Datatype.LONG)).isEqualTo(2);
            assertThat(read).containsExactly(6 + rank, 9 + rank, -1);
            file.seek(0, Whence.START);
            file.readAll(Buffer.of(read));
            assertThat(read).containsExactly(rank, 3 + rank, 6 + rank);
        });
        assertThat(storedLongs()).containsExactly(LongStream.range(0, 12).toArray());
    }

    /** Each byte of a tile belongs to a rank or to nobody. The model is an array. */
    @ParameterizedTest
    @CsvSource({"1,7,3,false", "2,64,2,true", "3,100,1,false", "4,4096,3,true", "5,33,2,false"})
    void irregularViewsMatchAModel(long seed, String bufferBytes, String aggregators, String sieves)
            throws IOException {
        Random random = new Random(seed);
        int[] owners = new int[40];
        Arrays.setAll(owners, i -> i <= RANKS ? i : random.nextInt(3) == 0 ? owners[i - 1] : random.nextInt(RANKS + 1));
        byte[] old = new byte[190];
        random.nextBytes(old);
        Info hints = Info.of("cb_buffer_size", bufferBytes)
                .with("cb_nodes", aggregators)
                .with("sieve_writes", sieves);
        for (boolean isCollective : new boolean[] {true, false}) {
            Files.write(path, old);
            byte[] expected = Arrays.copyOf(old, 1000);
            onFile(hints, (world, file) -> {
                int rank = world.rank();
                long[] mine = IntStream.range(0, 40)
                        .filter(i -> owners[i] == rank)
                        .asLongStream()
                        .toArray();
                int[] places = IntStream.range(5, 245)
                        .filter(i -> owners[(i - 5) % 40] == rank)
                        .toArray();
                byte[] data = new byte[places.length - 1];
                new Random(rank).nextBytes(data);
                IntStream.range(0, data.length).forEach(i -> expected[places[i + 1]] = data[i]);
                file.setView(new FileView(
                        5, Datatype.BYTE, Datatype.BYTE.indexedBlock(1, mine).resized(0, 40)));
                Status written = isCollective ? file.writeAtAll(1, Buffer.of(data)) : file.writeAt(1, Buffer.of(data));
                assertThat(written.bytes()).isEqualTo(data.length);
                world.barrier();

                byte[] read = new byte[data.length + 9];
                Status got = isCollective ? file.readAtAll(1, Buffer.of(read)) : file.readAt(1, Buffer.of(read));
                assertThat(got.bytes()).isEqualTo(data.length);
                assertThat(read).isEqualTo(Arrays.copyOf(data, read.length));
            });
            int size = 245
                    - (int) IntStream.range(0, 40)
                            .takeWhile(i -> owners[39 - i] == RANKS)
                            .count();
            assertThat(Files.readAllBytes(path)).isEqualTo(Arrays.copyOf(expected, size));
        }
    }

    @Test
    void aLargeInterleavedAccessTakesManyRounds() throws IOException {
        onFile(Info.of("cb_buffer_size", "100004"), (world, file) -> {
            long[] values = LongStream.range(0, 50_000)
                    .map(i -> i * RANKS + world.rank())
                    .toArray();
            file.setView(new FileView(8L * world.rank(), Datatype.LONG, Datatype.LONG.vector(1L << 40, 1, RANKS)));
            file.writeAll(Buffer.of(values));
            long[] read = new long[values.length];
            file.readAtAll(0, Buffer.of(read));
            assertThat(read).isEqualTo(values);
        });
        assertThat(storedLongs()).isEqualTo(LongStream.range(0, 150_000).toArray());
    }

    @Test
    void distantAndEmptyAccessesCostNoRounds() {
        onFile(Info.of("cb_buffer_size", "16"), (world, file) -> {
            boolean isIdle = world.rank() == 1;
            file.setView(
                    isIdle
                            ? new FileView(0, Datatype.LONG, Datatype.LONG.contiguous(0))
                            : interleaved(0, Datatype.LONG));
            long[] values = isIdle ? new long[0] : new long[] {1, world.rank()};
            long[] read = new long[values.length];
            file.writeAtAll((long) world.rank() << 27, Buffer.of(values));
            file.readAtAll((long) world.rank() << 27, Buffer.of(read));
            assertThat(read).isEqualTo(values);
        });
    }

    @Test
    void overlappingCollectiveWritesKeepTheGaps() throws IOException {
        Files.write(path, new byte[] {9, 9, 9, 9, 9, 9, 9});
        onFile((world, file) -> {
            file.setView(interleaved(0, Datatype.BYTE));
            file.writeAll(Buffer.of(new byte[] {1, 2, 3}));
        });
        assertThat(Files.readAllBytes(path)).containsExactly(1, 9, 9, 2, 9, 9, 3);
    }

    @ParameterizedTest
    @CsvSource({"true, false", "false, false", "true, true", "false, true"})
    void racingStridedWritesLoseNothing(String sieves, String locks) throws IOException {
        onFile(Info.of("sieve_writes", sieves).with("lock_ranges", locks), (world, file) -> {
            file.setView(interleaved(world.rank(), Datatype.LONG));
            for (long batch = 0; batch < 30; batch++) {
                file.write(Buffer.of(LongStream.range(20 * batch, 20 * batch + 20)
                        .map(i -> i * RANKS + world.rank())
                        .toArray()));
            }
        });
        assertThat(storedLongs()).isEqualTo(LongStream.range(0, 1800).toArray());
    }

    @Test
    void theSharedPointerGivesEachRecordItsOwnPlaceAlsoAfterItsHomeHasClosed() throws IOException {
        onFile((world, file) -> {
            for (long i = 0; i < 50 && world.rank() > 0; i += 2) {
                long first = (world.rank() - 1) * 50L + i;
                Request earlier = file.nonBlocking().writeShared(Buffer.of(new long[] {first}));
                file.writeShared(Buffer.of(new long[] {first + 1}));
                earlier.await();
            }
        });
        assertThat(storedLongs())
                .containsExactlyInAnyOrder(LongStream.range(0, 100).toArray());
        assertThat(LongStream.of(storedLongs()).filter(value -> value >= 50).toArray())
                .isSorted();
    }

    @Test
    void aNonBlockingAccessMovesTheSharedPointerWhenItStarts() throws IOException {
        onFile((world, file) -> {
            for (long i = 0; i < 100; i += 2) {
                if (world.rank() == 1) {
                    Request first = file.nonBlocking().writeShared(Buffer.of(new long[] {i}));
                    world.send(Buffer.empty(), 0, 0);
                    world.receive(Buffer.empty(), 0, 0);
                    first.await();
                } else if (world.rank() == 0) {
                    world.receive(Buffer.empty(), 1, 0);
                    file.writeShared(Buffer.of(new long[] {i + 1}));
                    world.send(Buffer.empty(), 1, 0);
                }
            }
        });
        assertThat(storedLongs()).isEqualTo(LongStream.range(0, 100).toArray());
    }

    @Test
    void orderedAccessGoesByRank() throws IOException {
        onFile((world, file) -> {
            file.setView(new FileView(0, Datatype.LONG, Datatype.LONG));
            long[] values = LongStream.generate(world::rank).limit(world.rank()).toArray();
            file.writeOrdered(Buffer.of(values));
            file.begin().writeOrdered(Buffer.of(new long[] {10 + world.rank()}));
            assertThat(file.end().bytes()).isEqualTo(8);
            assertThat(file.sharedPosition()).isEqualTo(6);
            file.seekShared(-3, Whence.END);
            long[] read = new long[1];
            file.readOrdered(Buffer.of(read));
            assertThat(read).containsExactly(10 + world.rank());
            file.seekShared(-3, Whence.CURRENT);
            file.readShared(Buffer.of(read));
            assertThat(world.allreduce(read[0], LongOp.SUM)).isEqualTo(33);
            file.setView(new FileView(FileView.CURRENT_DISPLACEMENT, Datatype.INT, Datatype.INT));
            assertThat(file.view().displacement()).isEqualTo(48);
            assertThat(file.sharedPosition()).isZero();
        });
        assertThat(storedLongs()).containsExactly(1, 2, 2, 10, 11, 12);
    }

    @Test
    void atomicAccessesAreNeverTorn() {
        onFile((world, file) -> {
            file.setView(interleaved(0, Datatype.LONG));
            file.setAtomic(true);
            assertThat(file.isAtomic()).isTrue();
            long[] values = new long[200];
            for (int round = 0; round < 15; round++) {
                Arrays.fill(values, round * RANKS + world.rank());
                if (round % 5 == 4) {
                    file.writeAtAll(0, Buffer.of(values));
                } else {
                    file.writeAt(0, Buffer.of(values));
                }
                file.readAt(0, Buffer.of(values));
                assertThat(values).containsOnly(values[0]);
            }
        });
    }

    @Test
    void nonBlockingCallsRunUnattendedAndInOrder() throws IOException {
        onFile((world, file) -> {
            file.setView(interleaved(world.rank(), Datatype.LONG));
            if (world.rank() > 0) {
                world.receive(Buffer.empty(), 0, 0);
            }
            Request first = file.nonBlocking().writeAll(Buffer.of(new long[] {-1, -1}));
            Request second = file.nonBlocking().writeAtAll(0, Buffer.of(new long[] {1, 2}));
            assertThat(file.position()).isEqualTo(2);
            if (world.rank() == 0) {
                assertThat(first.isDone()).isFalse();
                file.write(Buffer.of(new long[] {3})); // does not wait for the collectives, which need the others
                world.send(Buffer.empty(), 1, 0);
                world.send(Buffer.empty(), 2, 0);
            }
            while (storedLongs().length < 7 || storedLongs()[5] != 2) {
                Thread.sleep(5);
            }
            Request.awaitAll(first, second);
            assertThat(second.await().bytes()).isEqualTo(16);
        });
        assertThat(storedLongs()).containsExactly(1, 1, 1, 2, 2, 2, 3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "true"})
    void sizesChangeAndContentStays(String locks) throws IOException {
        Files.write(path, new byte[] {1, 2, 3, 4});
        onFile(Info.of("lock_ranges", locks), (world, file) -> {
            file.setSize(2);
            file.setSize(3);
            assertThat(file.size()).isEqualTo(3);
            file.preallocate(5);
            file.preallocate(1);
            file.sync();
            file.setInfo(Info.of("cb_nodes", "99").with("striping_factor", "4"));
            assertThat(file.info().asMap()).containsEntry("cb_nodes", "3").doesNotContainKey("striping_factor");
            assertThat(file.group().size()).isEqualTo(RANKS);
            assertThat(file.modes()).containsExactly(FileMode.READ_WRITE, FileMode.CREATE);
        });
        assertThat(Files.readAllBytes(path)).containsExactly(1, 2, 0, 0, 0);
    }

    @Test
    void appendsAndDeletesOnClose() throws IOException {
        Files.write(path, new byte[] {7, 7});
        ranks.run(mpi -> {
            try (ParallelFile file =
                    mpi.world().files().open(path, FileMode.WRITE_ONLY, FileMode.APPEND, FileMode.DELETE_ON_CLOSE)) {
                assertThat(file.position()).isEqualTo(2);
                file.writeOrdered(Buffer.of(new byte[] {(byte) mpi.world().rank()}));
                assertThat(Files.readAllBytes(path)).containsExactly(7, 7, 0, 1, 2);
            }
            assertThat(path).doesNotExist();
        });
    }

    @Test
    void aReadOnlyViewMayOverlap() throws IOException {
        Files.write(path, new byte[] {1, 2, 3, 4});
        ranks.run(mpi -> {
            try (ParallelFile file = mpi.world().files().open(path, FileMode.READ_ONLY)) {
                file.setView(new FileView(0, Datatype.BYTE, Datatype.BYTE.indexedBlock(2, 0, 1)));
                byte[] read = new byte[7];
                assertThat(file.readAll(Buffer.of(read)).bytes()).isEqualTo(5);
                assertThat(read).containsExactly(1, 2, 2, 3, 4, 0, 0);
            }
        });
    }
}
