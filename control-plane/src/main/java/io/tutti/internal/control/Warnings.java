package io.tutti.internal.control;

/** Where a rank tells of trouble that fails no call, such as a deadlock in a job that has no launcher. */
public final class Warnings {
    private Warnings() {}

    /** The logger is looked up late, since a clean job should not pay for starting the logging system. */
    public static void log(String warning) {
        System.getLogger("io.tutti").log(System.Logger.Level.WARNING, warning);
    }
}
