package io.tutti.internal.transport;

import io.aeron.driver.MediaDriver;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** The settings that all our Aeron drivers share. */
final class DriverSettings {
    /** A driver never judges its clients: a paused rank is the job's business, and a dead one ends with the job. */
    static final Duration NEVER = Duration.ofDays(365);

    private static final int PAGE = 4096;
    private static final int MIN_COUNTERS_LENGTH = 1024 * 1024;
    private static final int COUNTER_BYTES_PER_LINK = 16 * 128;

    private DriverSettings() {}

    static MediaDriver.Context context(Path directory, int links) {
        return AeronDefaults.driver()
                .aeronDirectoryName(directory.toString())
                .dirDeleteOnStart(true)
                .dirDeleteOnShutdown(true)
                .asyncTaskExecutorThreads(0)
                .counterValuesBufferLength(Math.max(MIN_COUNTERS_LENGTH, links * COUNTER_BYTES_PER_LINK))
                .clientLivenessTimeoutNs(NEVER.toNanos())
                .publicationUnblockTimeoutNs(2 * NEVER.toNanos());
    }

    /**
     * Launches a driver that has no threads, and gives back the pages of its control file that hold nothing, which are
     * nearly all. Where memory is too short for all drivers to start at once, those of a node take turns.
     */
    static MediaDriver launchSmall(MediaDriver.Context context, LinkPlan plan, SharedMemory memory) throws IOException {
        long ample = 2 * MemoryBudget.DRIVER_BYTES * plan.ranksOnHost();
        if (memory.freeBytes(ample) >= ample) {
            return launchAndTrim(context);
        }
        // A file lock keeps out only other processes.
        synchronized (DriverSettings.class) {
            try (FileChannel turn = FileChannel.open(
                    plan.directory().resolve("driver.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                turn.lock();
                memory.require(MemoryBudget.DRIVER_BYTES);
                return launchAndTrim(context);
            }
        }
    }

    /** Java cannot punch holes in a file, but it can cut one to nothing and write the rest back. Mappings survive. */
    private static MediaDriver launchAndTrim(MediaDriver.Context context) throws IOException {
        MediaDriver driver = MediaDriver.launch(context);
        try (RandomAccessFile file = new RandomAccessFile(context.cncFile(), "rw")) {
            long length = file.length();
            Map<Long, byte[]> used = new HashMap<>();
            byte[] empty = new byte[PAGE];
            byte[] page = new byte[PAGE];
            for (long offset = 0; offset < length; offset += PAGE) {
                file.readFully(page);
                if (!Arrays.equals(page, empty)) {
                    used.put(offset, page.clone());
                }
            }
            file.setLength(0);
            file.setLength(length);
            for (Map.Entry<Long, byte[]> entry : used.entrySet()) {
                file.seek(entry.getKey());
                file.write(entry.getValue());
            }
            return driver;
        } catch (IOException e) {
            driver.close();
            throw e;
        }
    }
}
