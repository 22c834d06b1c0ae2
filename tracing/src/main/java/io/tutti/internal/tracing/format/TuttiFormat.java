package io.tutti.internal.tracing.format;

import java.nio.file.Path;

/** The version of what Tutti adds to OTF2: which records it writes, what they mean, and the journals of ranks. */
public final class TuttiFormat {
    /**
     * Raise it for any change that an earlier release would misread. Users keep their traces, so every earlier version
     * must still open: {@code StoredTraceTest} has a trace of each.
     */
    public static final int VERSION = 1;

    /** The file beside the anchor in which a launcher says, in one line of UTF-8, what went wrong with the job. */
    public static final String OUTCOME_SUFFIX = ".outcome";

    private TuttiFormat() {}

    /** What to tell the user of a file whose version is past {@link #VERSION}. */
    public static String tooNew(Path file, int version) {
        return "%s has trace format %d, but this release of Tutti reads up to %d; use a later one"
                .formatted(file, version, VERSION);
    }
}
