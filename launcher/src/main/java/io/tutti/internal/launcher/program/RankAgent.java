package io.tutti.internal.launcher.program;

import io.tutti.internal.control.net.ControlChannel;
import io.tutti.internal.control.protocol.ControlMessage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/**
 * Runs in each Java rank before its main method. An exception that ends the main thread goes to the launcher, which
 * prints only the first cause, and then ends the JVM, whatever other threads live.
 *
 * <p>Being a Java agent, it leaves the meaning of the command line to {@code java}. It transforms no class. {@link
 * AgentJar} copies this one class file, so it can have no nested class and can use nothing else of the launcher.
 */
public final class RankAgent implements Thread.UncaughtExceptionHandler {
    /** The agent's option for a collector that allocates only in whole free regions. */
    static final String REGIONS = "regions";

    private static final long MIN_RESERVE_BYTES = 1 << 20;
    private static final long MAX_RESERVE_BYTES = 32 << 20;

    /** Half of one of G1's regions is at most this fraction of the heap, and a larger array gets its own. */
    private static final int HEAP_PER_RESERVE = 2048;

    /** The memory for the report, since the exception may be that the heap is full. */
    @SuppressWarnings("UnusedVariable") // it only takes room
    private byte @Nullable [] reserve;

    private RankAgent(long reserveBytes) {
        reserve = new byte[(int) Math.min(Math.max(reserveBytes, MIN_RESERVE_BYTES), MAX_RESERVE_BYTES)];
    }

    public static void premain(@Nullable String options) {
        long bytes = REGIONS.equals(options) ? Runtime.getRuntime().maxMemory() / HEAP_PER_RESERVE : 0;
        Thread.currentThread().setUncaughtExceptionHandler(new RankAgent(bytes));
    }

    @Override
    public void uncaughtException(Thread main, Throwable thrown) {
        reserve = null;
        try {
            report(thrown);
            Thread.UncaughtExceptionHandler own = Thread.getDefaultUncaughtExceptionHandler();
            if (own != null) {
                own.uncaughtException(main, thrown);
            }
        } finally {
            System.exit(1);
        }
    }

    private static void report(Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        try (ControlChannel launcher = ControlChannel.dial(System.getenv())) {
            launcher.send(ControlMessage.of(ControlMessage.Kind.THREW, trace.toString()));
            launcher.receive(); // the launcher must know of the exception before it sees the exit
        } catch (IOException unheard) {
            System.err.print(trace);
        }
    }
}
