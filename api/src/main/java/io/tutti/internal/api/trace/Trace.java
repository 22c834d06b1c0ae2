package io.tutti.internal.api.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.control.Placement;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.bootstrap.Bootstraps;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.tracing.record.Definition.Member;
import io.tutti.internal.tracing.record.Location;
import io.tutti.internal.tracing.record.Recorder;
import io.tutti.internal.tracing.record.TraceDirectory;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A rank's trace, from before it joins its job until it has left. */
public final class Trace {
    /** What a traced rank adds to its greeting. */
    private static final String MARK = " with a trace";

    final Recorder recorder;

    private final int size;
    private final ThreadLocal<InnerCallRecord> memos = ThreadLocal.withInitial(InnerCallRecord::new);

    private final StatusSampler sampler;

    /** Ends the trace of a rank that exits without closing, or is asked to end. */
    private final Thread exitHook;

    private Trace(Recorder recorder, Rank rank) {
        this.recorder = recorder;
        size = rank.placement().size();
        sampler = new StatusSampler(rank.progress(), recorder);
        exitHook = new Thread(this::onExit, "tutti-trace");
        Runtime.getRuntime().addShutdownHook(exitHook);
        sampler.start();
    }

    private void onExit() {
        try {
            sampler.sample();
        } finally {
            recorder.exit(sampler.sawWaits());
        }
    }

    /** Returns where the rank is to record, if anywhere. It comes before joining, so no rank records there yet. */
    public static @Nullable TraceDirectory prepare(Placement placement, Settings settings) {
        String path = settings.get(Settings.TRACE);
        if (path.isEmpty()) {
            return null;
        }
        try {
            TraceDirectory directory = new TraceDirectory(Path.of(path));
            if (settings.environment().containsKey(Bootstraps.PARENT)) {
                directory = directory.ofSpawned(
                        UUID.nameUUIDFromBytes(placement.job().getBytes(UTF_8)).getMostSignificantBits());
            }
            if (placement.nodes().indexOf(placement.nodes().get(placement.rank())) == placement.rank()) {
                directory.clear();
            }
            return directory;
        } catch (IOException | InvalidPathException e) {
            throw unwritable(path, e);
        }
    }

    public static String greeting(@Nullable TraceDirectory directory) {
        return directory == null ? "" : MARK;
    }

    /** Refuses a job of which only some ranks are traced, since aligning the clocks takes all. */
    public static void checkAlike(List<String> greetings) {
        boolean isOn = greetings.get(0).endsWith(MARK);
        for (int rank = 1; rank < greetings.size(); rank++) {
            if (greetings.get(rank).endsWith(MARK) != isOn) {
                throw new MpiException(
                        ErrorClass.NOT_SAME,
                        "rank %d has the setting trace, but rank %d has not; give it to all ranks or to none"
                                .formatted(isOn ? 0 : rank, isOn ? rank : 0));
            }
        }
    }

    /**
     * Starts to record, together with all ranks.
     *
     * @param channel a context that nothing else uses
     * @param startNs the {@link System#nanoTime} at which the rank began to join
     */
    public static Trace start(Rank rank, TraceDirectory directory, long channel, long startNs) {
        long offset = new Clocks(rank, channel, System::nanoTime).align();
        Placement placement = rank.placement();
        try {
            Recorder recorder =
                    new Recorder(directory, new Member(rank.number(), placement.size(), placement.host()), offset);
            recorder.location().enterCall(Routines.INIT, false, startNs).close();
            return new Trace(recorder, rank);
        } catch (IOException e) {
            throw unwritable(directory, e);
        }
    }

    private static MpiException unwritable(Object directory, Exception cause) {
        return new MpiException(ErrorClass.IO, "cannot write a trace to " + directory + ": " + cause, cause);
    }

    public Recorder recorder() {
        return recorder;
    }

    /** Whether all of these are ranks of this job. */
    boolean knows(Members members) {
        return members.peers().allMatch(peer -> peer < size);
    }

    InnerCallRecord memo() {
        return memos.get();
    }

    /** Records the rank's leaving, and then hands in its part. */
    public void close(Runnable leave) {
        Location at = recorder.location().enterCall(Routines.FINALIZE, false);
        try (at) {
            leave.run();
        } finally {
            recorder.close();
            sampler.wake();
            try {
                Runtime.getRuntime().removeShutdownHook(exitHook);
            } catch (IllegalStateException exiting) {
                // The hook finds nothing left to do.
            }
        }
    }

    /** Writes the archive now, since a process manager may kill all ranks as soon as it hears of the abort. */
    public void onAbort() {
        recorder.location().enterCall(Routines.ABORT, false).close();
        recorder.abort();
    }
}
