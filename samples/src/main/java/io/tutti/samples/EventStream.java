package io.tutti.samples;

import com.typesafe.config.ConfigFactory;
import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.Streams;
import io.tutti.buffer.Datatype;
import io.tutti.op.LongOp;
import io.tutti.pekko.PekkoStreams;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.pekko.NotUsed;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.stream.javadsl.Flow;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;

/**
 * Statistics over windows of readings from sensors. Each rank runs the same Pekko Streams pipeline over its share. A
 * shuffle brings all readings of a sensor to one rank, which can therefore count distinct sensors on its own, and an
 * allreduce merges the ranks' totals for each window.
 *
 * <p>With a {@code RATE}, each rank consumes only so many items a second. The sources slow down to match, and memory
 * stays flat.
 */
public final class EventStream {
    private static final String USAGE = "stream [EVENTS [RATE]]";
    private static final long MAX_EVENTS = 1_000_000_000_000L;
    private static final int WINDOW = 100_000;
    private static final int SENSORS = 997;
    private static final int TAG = 0;

    private EventStream() {}

    private sealed interface Item {
        long window();

        Object key();
    }

    private record Reading(long window, int sensor, long value) implements Item {
        @Override
        public Object key() {
            return sensor;
        }
    }

    /** Follows a rank's last reading of a window. A rank that has the marks of all has seen the whole window. */
    private record Mark(long window) implements Item {
        @Override
        public Object key() {
            return Streams.EVERY_RANK;
        }
    }

    /** Runs one rank of the pipeline. */
    public static void main(String[] args) {
        // This program's own actor system asks SLF4J for a logger, and SLF4J would complain that it has no provider.
        System.setProperty("slf4j.internal.verbosity", "ERROR");
        try (Mpi mpi = Mpi.init()) {
            if (Usage.helps(mpi, args, USAGE)) {
                return;
            }
            int split = Math.min(1, args.length);
            long events = Usage.number(mpi, Arrays.copyOf(args, split), USAGE, 1_000_000, 0, MAX_EVENTS);
            long rate = Usage.number(mpi, Arrays.copyOfRange(args, split, args.length), USAGE, 0, 1, 1_000_000_000);
            ActorSystem system = ActorSystem.create("stream", ConfigFactory.parseString("pekko.loglevel = WARNING"));
            try {
                run(mpi, system, events, (int) rate);
            } finally {
                system.terminate();
            }
        }
    }

    private static void run(Mpi mpi, ActorSystem system, long events, int rate) {
        Communicator world = mpi.world();
        world.barrier();
        double start = mpi.time();

        Source<Item, NotUsed> owned =
                share(events, world.rank(), world.size()).via(PekkoStreams.shuffle(world, Item.class, Item::key, TAG));
        long verified = (rate == 0 ? owned : owned.throttle(rate, Duration.ofSeconds(1)))
                .via(totalsPerWindow(world.size()))
                .via(PekkoStreams.allreduce(world, Datatype.LONG, LongOp.SUM))
                .zipWithIndex()
                .map(window -> check(window.first(), window.second(), events))
                .runWith(Sink.fold(0L, Long::sum), system)
                .toCompletableFuture()
                .join();

        double seconds = mpi.time() - start;
        if (verified != events) {
            mpi.abort(1, "stream: only " + verified + " of " + events + " events are in windows with the right totals");
        } else if (world.rank() == 0) {
            System.out.printf(
                    Locale.ROOT,
                    "stream: %d windows in %.2f s, %.0f events/s%n",
                    windows(events),
                    seconds,
                    events / seconds);
            System.out.println("verified " + verified + " events");
        }
    }

    private static long windows(long events) {
        return (events + WINDOW - 1) / WINDOW;
    }

    /** The events are numbered, and the ranks take turns to produce those of a window. */
    @SuppressWarnings("StreamToIterable") // mapConcat iterates once
    private static Source<Item, NotUsed> share(long events, int rank, int ranks) {
        return Source.fromIterator(() -> LongStream.range(0, windows(events)).iterator())
                .mapConcat(window -> {
                    long end = Math.min(events, (window + 1) * WINDOW);
                    Stream<Item> readings = LongStream.iterate(window * WINDOW + rank, id -> id < end, id -> id + ranks)
                            .mapToObj(id -> new Reading(window, (int) (id % SENSORS), id));
                    return (Iterable<Item>) Stream.concat(readings, Stream.of(new Mark(window)))::iterator;
                });
    }

    /** Returns the events of a window if its totals are what arithmetic says, and else 0. */
    private static long check(long[] totals, long window, long events) {
        long first = window * WINDOW;
        long count = Math.min(WINDOW, events - first);
        long[] expected = {count, count * first + count * (count - 1) / 2, Math.min(SENSORS, count)};
        return Arrays.equals(totals, expected) ? count : 0;
    }

    /** What this rank has seen of a window. */
    private static final class Tally {
        final BitSet sensors = new BitSet();
        long count;
        long sum;
        int marks;
    }

    /** Turns items into the totals of each window. Marks come in order from each rank, so windows close in order. */
    private static Flow<Item, long[], NotUsed> totalsPerWindow(int ranks) {
        Map<Long, Tally> open = new HashMap<>();
        return Flow.of(Item.class).mapConcat(item -> {
            Tally tally = open.computeIfAbsent(item.window(), window -> new Tally());
            if (item instanceof Reading reading) {
                tally.count++;
                tally.sum += reading.value();
                tally.sensors.set(reading.sensor());
            } else if (++tally.marks == ranks) {
                open.remove(item.window());
                return List.of(new long[] {tally.count, tally.sum, tally.sensors.cardinality()});
            }
            return List.of();
        });
    }
}
