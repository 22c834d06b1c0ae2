package io.tutti.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/** What this JVM holds at one moment: how many there are of each kind of object, thread, descriptor and mapping. */
public record JvmResources(Map<String, Long> counts) {
    static final int PATIENCE_SECONDS = Integer.getInteger("random.patience", 8);
    private static final long PATIENCE_NS = TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    public static final String HEAP = "bytes of heap";
    public static final String SOCKETS = "descriptor socket:[N]";

    /** For the classes that are loaded meanwhile, and for pools and tables that keep their greatest size. */
    private static final long HEAP_SLACK_BYTES = 8 << 20;

    private static final long POOLED_OBJECTS = 200;

    /** Of these, no more may be left at all. */
    private static final Pattern UNPOOLED = Pattern.compile("io\\.tutti\\.(Mpi|\\w*Communicator|Window|ParallelFile|"
            + "\\w*Request)|org\\.apache\\.pekko\\.actor\\.ActorCell|(thread|descriptor|mapping) .*");

    /** The caches of these have limits of their own, which are higher. A leak of them shows in the heap. */
    private static final Pattern CACHED = Pattern.compile(".*\\.(Status|UnexpectedMessage|EnvelopeTable\\$\\w+)");

    private static final Pattern HISTOGRAM_ROW =
            Pattern.compile("(\\d+) +\\d+ +((?:io\\.tutti\\.(?!random)|org\\.apache\\.pekko|io\\.aeron)\\S+)");
    private static final Pattern JDK_THREAD =
            Pattern.compile("ForkJoinPool\\.commonPool.*|CompletableFutureDelayScheduler|Attach Listener");

    public static JvmResources now() {
        Map<String, Long> counts = new HashMap<>();
        try {
            // This collects the garbage first, which also unmaps the memory of closed windows.
            String histogram = (String) ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "gcClassHistogram",
                            new Object[] {new String[0]},
                            new String[] {String[].class.getName()});
            HISTOGRAM_ROW
                    .matcher(histogram)
                    .results()
                    .filter(row -> !CACHED.matcher(row.group(2)).matches())
                    .forEach(row -> counts.merge(row.group(2), Long.parseLong(row.group(1)), Long::sum));
            counts.put(HEAP, Long.parseLong(histogram.strip().replaceAll("(?s).*\\s", "")));
            Thread.getAllStackTraces().keySet().stream()
                    .map(Thread::getName)
                    .filter(name -> !JDK_THREAD.matcher(name).matches())
                    .forEach(name -> count(counts, "thread " + name));
            descriptors().forEach(target -> count(counts, "descriptor " + target));
            Files.readAllLines(Path.of("/proc/self/maps")).stream()
                    .filter(line -> line.matches("\\S+ rw-s .*/.*"))
                    .forEach(line -> count(counts, "mapping " + line.substring(line.lastIndexOf('/') + 1)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (JMException e) {
            throw new IllegalStateException(e);
        }
        return new JvmResources(counts);
    }

    /** Things whose names differ only in numbers are of one kind. */
    private static void count(Map<String, Long> counts, String name) {
        counts.merge(name.replaceAll("\\d+", "N"), 1L, Long::sum);
    }

    private static List<String> descriptors() throws IOException {
        List<String> targets = new ArrayList<>();
        try (Stream<Path> links = Files.list(Path.of("/proc/self/fd"))) {
            for (Path link : links.toList()) {
                try {
                    targets.add(Files.readSymbolicLink(link).toString());
                } catch (IOException closedMeanwhile) {
                    continue;
                }
            }
        }
        // The JVM opens these when it first needs them, or now and then to read its limits.
        targets.removeIf(target -> target.matches(".*\\.jar|/dev/u?random|/proc/.*|/sys/.*"));
        return targets;
    }

    /** Waits until the JVM holds no more than it did. */
    public void awaitReturn(String after) {
        awaitReturn(after, PATIENCE_NS, JvmResources::slackOf);
    }

    /** The same with other slack: none for the classes that match, and the given amounts for some kinds. */
    public void awaitReturn(String after, Duration patience, Pattern unpooled, Map<String, Long> slack) {
        awaitReturn(
                after,
                patience.toNanos(),
                kind -> slack.getOrDefault(kind, unpooled.matcher(kind).matches() ? 0 : slackOf(kind)));
    }

    private void awaitReturn(String after, long patienceNs, ToLongFunction<String> slack) {
        awaitNone(
                "what is left after " + after,
                patienceNs,
                () -> now().counts.entrySet().stream()
                        .filter(count -> count.getValue() > before(count.getKey()) + slack.applyAsLong(count.getKey()))
                        .map(count ->
                                "%s: %d, from %d".formatted(count.getKey(), count.getValue(), before(count.getKey())))
                        .sorted()
                        .toList());
    }

    private long before(String kind) {
        return counts.getOrDefault(kind, 0L);
    }

    private static long slackOf(String kind) {
        return kind.equals(HEAP) ? HEAP_SLACK_BYTES : UNPOOLED.matcher(kind).matches() ? 0 : POOLED_OBJECTS;
    }

    /** Looks again and again, since threads end and messages arrive in their own time. */
    static void awaitNone(String description, Supplier<List<String>> leftovers) {
        awaitNone(description, PATIENCE_NS, leftovers);
    }

    private static void awaitNone(String description, long patienceNs, Supplier<List<String>> leftovers) {
        long startNs = System.nanoTime();
        List<String> left = leftovers.get();
        for (long waitedNs = 0; !left.isEmpty() && waitedNs < patienceNs; waitedNs = System.nanoTime() - startNs) {
            LockSupport.parkNanos(50_000 + waitedNs / 4);
            left = leftovers.get();
        }
        assertThat(left).as(description).isEmpty();
    }
}
