package io.tutti.samples;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import io.tutti.op.LongOp;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Counts the words of UTF-8 files, and prints the most frequent. Each rank reads its share of every file, and sends
 * each word's count to the rank that owns the word.
 */
public final class WordCount {
    private static final String USAGE = "wordcount FILE...";
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}]+");
    private static final int TOP = 10;

    private final Communicator world;

    /** What this rank has read, by the rank that owns the word. */
    private final List<Map<String, Long>> byOwner;

    private long wordsRead;

    private record Count(String word, long times) {}

    private WordCount(Communicator world) {
        this.world = world;
        byOwner = Stream.<Map<String, Long>>generate(HashMap::new)
                .limit(world.size())
                .toList();
    }

    /** Runs one rank of the count. */
    public static void main(String[] args) throws IOException {
        try (Mpi mpi = Mpi.init()) {
            if (Usage.helps(mpi, args, USAGE)) {
                return;
            }
            if (args.length == 0) {
                Usage.refuse(mpi, "give at least one file", USAGE);
            }
            WordCount count = new WordCount(mpi.world());
            for (String name : args) {
                if (!Files.isRegularFile(Path.of(name)) || !Files.isReadable(Path.of(name))) {
                    Usage.refuse(mpi, "'" + name + "' is not a readable file", USAGE);
                }
                count.readShareOf(Path.of(name));
            }
            count.report(mpi);
        }
    }

    /** Reads the stretches between white space that begin within this rank's share of the bytes. */
    private void readShareOf(Path file) throws IOException {
        long size = Files.size(file);
        long position = size * world.rank() / world.size();
        long end = size * (world.rank() + 1) / world.size();
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            if (position > 0) {
                in.skipNBytes(position - 1);
                position += untilSpace(in).length; // it began in an earlier share
            }
            while (position < end) {
                byte[] stretch = untilSpace(in);
                position += stretch.length + 1;
                WORD.matcher(new String(stretch, StandardCharsets.UTF_8))
                        .results()
                        .forEach(word -> add(word.group().toLowerCase(Locale.ROOT)));
            }
        }
    }

    private static byte[] untilSpace(InputStream in) throws IOException {
        ByteArrayOutputStream stretch = new ByteArrayOutputStream();
        for (int next = in.read(); next > ' '; next = in.read()) {
            stretch.write(next);
        }
        return stretch.toByteArray();
    }

    private void add(String word) {
        byOwner.get(Math.floorMod(word.hashCode(), world.size())).merge(word, 1L, Long::sum);
        wordsRead++;
    }

    private void report(Mpi mpi) {
        Map<String, Long> owned = new HashMap<>();
        List<Map<String, Long>> received = world.alltoallObjects(byOwner, Map.class);
        received.forEach(part -> part.forEach((word, times) -> owned.merge(word, times, Long::sum)));

        Count[] own = top(owned.entrySet().stream().map(entry -> new Count(entry.getKey(), entry.getValue())));
        Count[] top = world.allreduceObjects(
                own, Count[].class, (left, right) -> top(Stream.concat(Stream.of(left), Stream.of(right))));
        if (world.rank() == 0) {
            Stream.of(top).forEach(count -> System.out.printf(Locale.ROOT, "%10d %s%n", count.times, count.word));
        }
        long[] totals = {
            wordsRead, owned.values().stream().mapToLong(times -> times).sum(), owned.size()
        };
        world.allreduce(Buffer.of(totals), Buffer.of(totals), LongOp.SUM);
        Usage.conclude(mpi, totals[0] == totals[1], "wordcount: " + totals[1] + " words, " + totals[2] + " different");
    }

    private static Count[] top(Stream<Count> counts) {
        return counts.sorted(Comparator.comparingLong(Count::times).reversed().thenComparing(Count::word))
                .limit(TOP)
                .toArray(Count[]::new);
    }
}
