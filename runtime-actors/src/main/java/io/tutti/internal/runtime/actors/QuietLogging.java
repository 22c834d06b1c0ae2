package io.tutti.internal.runtime.actors;

import java.lang.reflect.Field;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Pekko asks SLF4J for a logger even when it logs nothing, and SLF4J then complains on standard error if the program
 * has no provider. The cures that SLF4J offers, a property or a provider of ours, would change the program's logging.
 */
final class QuietLogging {
    // States of LoggerFactory, the same in SLF4J 1.7 and 2.
    private static final int UNINITIALIZED = 0;
    private static final int NO_PROVIDER = 4;

    private QuietLogging() {}

    /** Lets a task have the mute loggers that it would get anyway, and leaves SLF4J as if it had not been asked. */
    @SuppressWarnings("LockOnNonEnclosingClassLiteral") // the lock under which SLF4J initialises itself
    static void run(Runnable task) {
        if (!hasProvider()) {
            synchronized (LoggerFactory.class) {
                try {
                    Field state = LoggerFactory.class.getDeclaredField("INITIALIZATION_STATE");
                    if (state.trySetAccessible() && state.getInt(null) == UNINITIALIZED) {
                        state.setInt(null, NO_PROVIDER);
                        try {
                            task.run();
                            return;
                        } finally {
                            state.setInt(null, UNINITIALIZED);
                        }
                    }
                } catch (ReflectiveOperationException otherVersion) {
                    // It costs three lines on standard error.
                }
            }
        }
        task.run();
    }

    private static boolean hasProvider() {
        // Not one literal, which the shaded jar would leave as the name of the host's service.
        String service = "/META-INF/services/" + LoggerFactory.class.getPackageName() + ".spi.SLF4JServiceProvider";
        return System.getProperty("slf4j.provider") != null
                || Stream.of(service, "impl/StaticLoggerBinder.class")
                        .anyMatch(name -> LoggerFactory.class.getResource(name) != null);
    }
}
