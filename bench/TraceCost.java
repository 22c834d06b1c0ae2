import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.Request;
import io.tutti.Tracing;
import io.tutti.Window;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.op.LongOp;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Locale;

/** What calls take on one rank, where nothing hides a trace's cost. Run it with {@code --trace} and without. */
public final class TraceCost {
    private static final int TURNS = 10_000;
    private static final int ROUNDS = 61;
    private static final long WARM_UP_NS = 1_500_000_000;

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init();
                Window<long[]> window = mpi.self().windows().allocate(Datatype.LONG, 1)) {
            Communicator self = mpi.self();
            long[] cell = new long[1];
            Buffer<long[]> data = Buffer.of(cell);
            Tracing tracing = mpi.tracing();
            window.lockAll();
            measure("reading the clock", 0, () -> cell[0] = System.nanoTime());
            measure("send, receive", 6, () -> {
                self.send(data, 0, 0);
                self.receive(data, 0, 0);
            });
            measure(
                    "two requests, awaitAll",
                    10,
                    () -> Request.awaitAll(
                            self.nonBlocking().receive(data, 0, 0),
                            self.nonBlocking().send(data, 0, 0)));
            measure("allreduce", 4, () -> self.allreduce(data, data, LongOp.SUM));
            measure("put, flush", 7, () -> {
                window.put(data, 0, 0);
                window.flush(0);
            });
            measure("increment", 4, () -> window.longs().increment(0, 0));
            measure("region", 2, () -> tracing.enter("step").close());
        }
    }

    private static void measure(String name, int events, Runnable turn) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        double[] nanos = new double[ROUNDS];
        double[] bytes = new double[ROUNDS];
        long warmNs = System.nanoTime() + WARM_UP_NS;
        for (int round = 0; round < ROUNDS; round = System.nanoTime() < warmNs ? 0 : round + 1) {
            long before = threads.getCurrentThreadAllocatedBytes();
            long start = System.nanoTime();
            for (int i = 0; i < TURNS; i++) {
                turn.run();
            }
            nanos[round] = (System.nanoTime() - start) / (double) TURNS;
            bytes[round] = (threads.getCurrentThreadAllocatedBytes() - before) / (double) TURNS;
        }
        Arrays.sort(nanos);
        Arrays.sort(bytes);
        System.out.printf(
                Locale.ROOT,
                "%-24s %2d events %7.1f ns %6.1f bytes%n",
                name,
                events,
                nanos[ROUNDS / 2],
                bytes[ROUNDS / 2]);
    }
}
