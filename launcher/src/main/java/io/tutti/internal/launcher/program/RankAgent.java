package io.tutti.internal.launcher.program;

import io.tutti.internal.control.net.ControlChannel;
import io.tutti.internal.control.protocol.ControlMessage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;

/**
 * Runs in each Java rank before its main method. An exception that ends the main thread goes to the launcher, which
 * prints only the first cause, and then ends the JVM, whatever other threads live.
 *
 * <p>Being a Java agent, it leaves the meaning of the command line to {@code java}. It transforms no class. {@link
 * AgentJar} copies this one class file, so it can have no nested class and can use nothing else of the launcher.
 */
public final class RankAgent implements Thread.UncaughtExceptionHandler {
    private RankAgent() {}

    public static void premain(String options) {
        Thread.currentThread().setUncaughtExceptionHandler(new RankAgent());
    }

    @Override
    public void uncaughtException(Thread main, Throwable thrown) {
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
