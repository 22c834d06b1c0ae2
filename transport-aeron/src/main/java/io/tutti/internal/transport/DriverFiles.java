package io.tutti.internal.transport;

import io.aeron.CncFileDescriptor;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.reports.LossReportUtil;
import io.aeron.logbuffer.LogBufferDescriptor;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.agrona.concurrent.status.CountersReader;

/** Reserves the pages of an Aeron driver's sparse files, ahead of their use. */
final class DriverFiles {
    /** What Aeron touches of a log as it makes it, with room for other ranks that do so at the same moment. */
    private static final int NEW_LOG_BYTES = 128 * 1024;

    /** The most that a log adds to any one part of the control file: the labels of its counters. */
    private static final int CONTROL_BYTES_PER_LOG = 8 * CountersReader.METADATA_LENGTH;

    private static final int CONTROL_BYTES_AT_START = 64 * CountersReader.METADATA_LENGTH;

    private final SharedMemory memory;
    private final Path directory;

    /** Each with the share of {@link #CONTROL_BYTES_PER_LOG} that it needs, as a divisor. */
    private final Map<Reservation, Integer> controlParts = new HashMap<>();

    private long logs;

    DriverFiles(SharedMemory memory, Path directory) {
        this.memory = memory;
        this.directory = directory;
    }

    /** Takes charge of the control file too, which {@link DriverSettings#launchSmall} has left without spare pages. */
    void addControlFile(MediaDriver.Context context) {
        Path file = context.cncFile().toPath();
        long start = CncFileDescriptor.END_OF_METADATA_OFFSET;
        int[] lengths = {
            context.conductorBufferLength(),
            context.toClientsBufferLength(),
            context.countersMetaDataBuffer().capacity(),
            context.countersValuesBuffer().capacity()
        };
        int[] divisors = {8, 8, 1, 4};
        for (int part = 0; part < lengths.length; start += lengths[part++]) {
            controlParts.put(new Reservation(memory, file, start, lengths[part]), divisors[part]);
        }
        Path losses = LossReportUtil.file(context.aeronDirectoryName()).toPath();
        controlParts.put(new Reservation(memory, losses, 0, context.lossReportBufferLength()), 16);
    }

    /** Call it before Aeron makes a log. */
    void prepareLog() {
        memory.require(NEW_LOG_BYTES);
        long bytes = CONTROL_BYTES_AT_START + ++logs * CONTROL_BYTES_PER_LOG;
        controlParts.forEach((part, divisor) -> part.cover(bytes / divisor));
    }

    /** A stream's positions run through the log's terms in the order in which they lie in the file. */
    Reservation publication(long registrationId, int termLength) {
        return terms("publications", registrationId, termLength);
    }

    Reservation image(long registrationId, int termLength) {
        return terms("images", registrationId, termLength);
    }

    private Reservation terms(String kind, long registrationId, int termLength) {
        Path log = directory.resolve(kind).resolve(registrationId + ".logbuffer");
        return new Reservation(memory, log, 0, (long) LogBufferDescriptor.PARTITION_COUNT * termLength);
    }
}
