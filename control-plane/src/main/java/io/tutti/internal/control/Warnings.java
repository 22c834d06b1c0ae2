package io.tutti.internal.control;

/** Where a job that has no launcher tells of deadlocks and of work left undone. */
final class Warnings {
    private Warnings() {}

    /** The logger is looked up late, since a clean job should not pay for starting the logging system. */
    static void log(String warning) {
        System.getLogger("io.tutti").log(System.Logger.Level.WARNING, warning);
    }
}
