package io.tutti.internal.runtime.settings;

/** The topics under which settings and performance variables are listed. */
public enum Category {
    JOB("Starting a job, and its files."),
    TRANSPORT("The links between ranks."),
    MESSAGING("Sending, receiving and matching."),
    COLLECTIVES("Collective operations and their algorithms."),
    WINDOWS("One-sided communication."),
    FAULTS("Silent ranks and deadlocks."),
    TOOLS("Traces and monitoring.");

    private final String description;

    Category(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }
}
