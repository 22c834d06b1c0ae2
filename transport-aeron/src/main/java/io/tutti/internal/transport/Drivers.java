package io.tutti.internal.transport;

import io.aeron.driver.MediaDriver;
import java.nio.file.Path;
import java.time.Duration;

/** The settings that all our Aeron drivers share. */
final class Drivers {
    /** A driver never judges its clients: a paused rank is the job's business, and a dead one ends with the job. */
    static final Duration NEVER = Duration.ofDays(365);

    private static final int MIN_COUNTERS_LENGTH = 1024 * 1024;
    private static final int COUNTER_BYTES_PER_LINK = 16 * 128;

    private Drivers() {}

    static MediaDriver.Context context(Path directory, int links) {
        return new MediaDriver.Context()
                .aeronDirectoryName(directory.toString())
                .dirDeleteOnStart(true)
                .dirDeleteOnShutdown(true)
                .asyncTaskExecutorThreads(0)
                .counterValuesBufferLength(Math.max(MIN_COUNTERS_LENGTH, links * COUNTER_BYTES_PER_LINK))
                .clientLivenessTimeoutNs(NEVER.toNanos())
                .publicationUnblockTimeoutNs(2 * NEVER.toNanos());
    }
}
