package io.tutti.system.patterns;

import static io.tutti.system.patterns.Cases.assertFails;
import static io.tutti.system.patterns.Cases.onEachCount;
import static io.tutti.system.patterns.Cases.onFirst;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tutti.Communicator;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.records.Records;
import io.tutti.testkit.MpiTest;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@MpiTest(ranks = 5, mode = MpiTest.Mode.THREADS)
class RecordsTest {
    private record Every(boolean z, byte b, char c, short s, int i, long l, float f, double d) {
        static Every of(int i) {
            return new Every(
                    i % 2 == 0,
                    (byte) -i,
                    (char) ~i,
                    (short) (i * 999),
                    i,
                    ~(long) i << 40,
                    i / 3f,
                    i == 0 ? Double.NaN : -i);
        }
    }

    private record Keyed(int key, int serial) {}

    private record Named(String name, Object extra) {}

    @TempDir
    Path directory;

    private static <T> List<T> listOf(int from, int to, IntFunction<T> item) {
        return IntStream.range(from, to).mapToObj(item).toList();
    }

    @Test
    void itemsArriveBySenderAndInOrder(Communicator world) {
        onEachCount(world, ranks -> {
            Records records = Records.on(ranks);
            int size = ranks.size();
            List<Every> all = listOf(0, 20 * size, Every::of);
            List<Every> own = all.subList(20 * ranks.rank(), 20 * ranks.rank() + 20);
            assertEquals(
                    all.stream().filter(item -> item.i % size == ranks.rank()).toList(),
                    records.exchange(own, Every.class, item -> item.i % size));
            assertEquals(ranks.rank() == size - 1 ? all : List.of(), records.gather(own, Every.class, size - 1));
            List<Named> names = listOf(0, 3, i -> new Named("n" + i, i));
            List<Named> part = records.scatter(ranks.rank() == 0 ? names : null, Named.class, 0);
            assertThat(part.size()).isBetween(3 / size, (3 + size - 1) / size);
            assertEquals(ranks.rank() == 0 ? names : List.of(), records.gather(part, Named.class, 0));
        });
    }

    @Test
    void onlyRecordsOfPrimitivesBypassTheObjectCodec(Communicator world) {
        world.setObjectPolicy(ObjectPolicy.DEFAULT.withMaxBytes(1000));
        Records records = Records.on(world);
        assertThat(records.exchange(listOf(0, 5000, Every::of), Every.class, item -> item.i % 5))
                .hasSize(5000);
        assertFails(
                ErrorClass.VALUE_TOO_LARGE,
                () -> records.gather(listOf(0, 5000, String::valueOf), String.class, 0),
                "size limit of 1000");
    }

    @Test
    void aSortIsStableAndBalancedWhateverTheKeys(Communicator world) {
        List<IntUnaryOperator> keys = List.of(i -> 7, i -> i, i -> -i, i -> i % 3, i -> i * 7919 % 1009);
        onEachCount(world, ranks -> {
            for (int turn = 0; turn < keys.size(); turn++) {
                IntUnaryOperator key = keys.get(turn);
                int count = new int[] {1000, 0, 3, 501, 2000}[(turn + ranks.size()) % 5];
                List<Keyed> all = new ArrayList<>(listOf(0, count, i -> new Keyed(key.applyAsInt(i), i)));
                int[] cuts = new Random(turn)
                        .ints(ranks.size() + 1, 0, count + 1)
                        .sorted()
                        .toArray();
                cuts[0] = 0;
                cuts[ranks.size()] = count;
                List<Keyed> own = List.copyOf(all.subList(cuts[ranks.rank()], cuts[ranks.rank() + 1]));
                List<Keyed> sorted = Records.on(ranks).sort(own, Keyed.class, Comparator.comparingInt(Keyed::key));
                all.sort(Comparator.comparingInt(Keyed::key));
                assertThat(sorted.size()).isBetween(count / ranks.size(), (count + ranks.size() - 1) / ranks.size());
                assertEquals(
                        ranks.rank() == 0 ? all : List.of(), Records.on(ranks).gather(sorted, Keyed.class, 0));
            }
        });
        assertEquals(
                List.of(String.valueOf(4 - world.rank())),
                Records.on(world).sort(List.of(String.valueOf(world.rank())), String.class, Comparator.reverseOrder()));
    }

    @Test
    void aFailureOnOneRankFailsAllAndSpoilsNothing(Communicator world) {
        Records records = Records.on(world);
        boolean isOdd = world.rank() == 3;
        List<Keyed> items = List.of(new Keyed(world.rank(), 0));
        assertFails(
                ErrorClass.RANK, () -> records.exchange(items, Keyed.class, item -> isOdd ? 5 : 0), "key=3", "rank 5");
        assertFails(ErrorClass.ARG, () -> records.gather(isOdd ? null : items, Keyed.class, 0), "is null");
        assertFails(ErrorClass.NOT_SAME, () -> records.gather(items, Keyed.class, isOdd ? 1 : 0), "root");
        Class<?> type = isOdd ? Every.class : Keyed.class;
        assertFails(ErrorClass.NOT_SAME, () -> records.gather(List.of(), type, 0), "int ");
        Named unsendable = new Named("a", isOdd ? Thread.currentThread() : "");
        assertFails(ErrorClass.TYPE, () -> records.gather(List.of(unsendable), Named.class, 0), "Thread");
        assertThatThrownBy(() -> records.sort(items, Keyed.class, (a, b) -> a.key / (isOdd ? 0 : 1) - b.key))
                .hasMessageContaining("/ by zero");
        assertEquals(items, records.exchange(items, Keyed.class, Keyed::key));
    }

    private void assertLines(Communicator ranks, String text, Charset written, Charset read) {
        Path path = directory.resolve("lines.txt");
        onFirst(ranks, () -> Files.writeString(path, text, written));
        Records records = Records.on(ranks);
        assertEquals(
                ranks.rank() == 0 ? text.replaceFirst("^\uFEFF", "").lines().toList() : List.of(),
                records.gather(records.readLines(path, read), String.class, 0));
    }

    @Test
    void noLineIsLostOrDoubledWhereverASharesEnds(Communicator world) {
        // The last two have the byte of a line feed in UTF-16.
        List<String> pieces = List.of("\n", "\r", "\r\n", "\r\n", "a", "é", "\uD83D\uDE00", "\u010A", "\u0A00");
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed * 7919L);
            StringBuilder text = new StringBuilder(seed % 2 == 1 ? "\uFEFF" : "");
            random.ints(seed / 2, 0, pieces.size()).forEach(i -> text.append(pieces.get(i)));
            boolean isWide = seed % 4 == 3;
            assertLines(world, text.toString(), isWide ? UTF_16LE : UTF_8, isWide ? UTF_16 : UTF_8);
        }
        assertLines(world, "café\r\nnaïve", ISO_8859_1, ISO_8859_1);
        assertLines(world, "big\nendian\n", UTF_16, UTF_16);
        assertLines(world, "x".repeat(3 << 20) + "\r\n" + "a longer line\r\n".repeat(200_000), UTF_8, UTF_8);
    }

    @Test
    void aFileThatIsNoSuchTextIsRefusedOnAllRanks(Communicator world) {
        Path path = directory.resolve("latin.txt");
        onFirst(world, () -> Files.writeString(path, "plain\r\n".repeat(30) + "café\n", ISO_8859_1));
        Records records = Records.on(world);
        assertFails(ErrorClass.CONVERSION, () -> records.readLines(path), "line 31 of", "latin.txt", "byte 213");
        assertFails(ErrorClass.NO_SUCH_FILE, () -> records.readLines(directory.resolve("none")), "none");
        assertFails(ErrorClass.BAD_FILE, () -> records.readLines(directory), "not a regular file");
        Path endless = directory.resolve("endless");
        onFirst(world, () -> {
            try (RandomAccessFile file = new RandomAccessFile(endless.toFile(), "rw")) {
                file.setLength(70L << 20);
            }
        });
        assertFails(ErrorClass.VALUE_TOO_LARGE, () -> records.readLines(endless), "more than 64 MiB");
    }
}
