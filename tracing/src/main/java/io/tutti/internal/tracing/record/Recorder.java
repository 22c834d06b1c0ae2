package io.tutti.internal.tracing.record;

import io.tutti.internal.tracing.format.EventFile;
import io.tutti.internal.tracing.format.Otf2.Mapping;
import io.tutti.internal.tracing.format.RankStatus;
import io.tutti.internal.tracing.format.RankStatus.Ending;
import io.tutti.internal.tracing.format.RankStatus.Wait;
import io.tutti.internal.tracing.record.Definition.Member;
import io.tutti.internal.tracing.record.Definition.Numbered;
import io.tutti.internal.tracing.record.Definition.Strand;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** One rank's part of a trace. Trouble with its files ends the recording with a warning, and never fails a call. */
public final class Recorder implements AutoCloseable {
    private final TraceDirectory directory;
    private final int rank;
    private final long clockOffset;
    private final Journal journal;
    private final RandomAccessFile statusFile;
    private final ThreadLocal<Location> own = ThreadLocal.withInitial(this::newLocation);
    private final Map<Numbered, Integer> interned = new ConcurrentHashMap<>();
    private final AtomicInteger operations = new AtomicInteger();
    private volatile boolean isOn = true;

    // Guarded by this.
    private final Map<Mapping, Integer> counts = new EnumMap<>(Mapping.class);
    private final List<Location> locations = new ArrayList<>();
    private List<Wait> waits = List.of();
    private int threads;
    private boolean isStopped;
    private boolean isClosed;

    /** Keeps the status file open after an exit. It can still be written when it has moved into the archive. */
    private boolean mayStillClose;

    /** {@code clockOffset} turns {@link System#nanoTime} into the job's common nanoseconds since 1970. */
    public Recorder(TraceDirectory directory, Member member, long clockOffset) throws IOException {
        this.directory = directory;
        this.clockOffset = clockOffset;
        rank = member.rank();
        journal = directory.newJournal(rank);
        journal.add(member);
        statusFile = new RandomAccessFile(directory.statusOf(rank).toFile(), "rw");
        writeStatus(Ending.UNKNOWN, timeOf(System.nanoTime()));
    }

    /** The calling thread's location. */
    public Location location() {
        return own.get();
    }

    private synchronized Location newLocation() {
        // Only threads that live hold memory.
        locations.removeIf(Location::endIfOrphaned);
        note(new Strand(Thread.currentThread().getName()));
        EventFile events = new EventFile(directory.eventsOf(rank, threads), this::fail);
        Location location = new Location(this, TraceDirectory.locationOf(rank, threads++), events);
        locations.add(location);
        if (isStopped) {
            location.end(0);
        }
        return location;
    }

    /** The id of a thread's location, if it has one. */
    public synchronized OptionalLong locationOf(Thread thread) {
        return locations.stream()
                .filter(location -> location.isOf(thread))
                .mapToLong(Location::id)
                .findFirst();
    }

    /** The time that the trace has for a {@link System#nanoTime}. */
    public long timeOf(long nanoTime) {
        return nanoTime + clockOffset;
    }

    public boolean isOn() {
        return isOn;
    }

    /** Switches the measurement of all threads. The calls and regions that they are in are recorded to their ends. */
    public synchronized void setOn(boolean wanted) {
        if (isOn != wanted && !isStopped) {
            isOn = wanted;
            location().mark(wanted);
        }
    }

    /** Returns the number of a definition that may have been given before. It allocates only the first time. */
    public int intern(Numbered definition) {
        Integer known = interned.get(definition);
        return known != null ? known : internSlowly(definition);
    }

    private synchronized int internSlowly(Numbered definition) {
        return interned.computeIfAbsent(definition, this::define);
    }

    /** Returns the number of a new definition, which is not kept in memory. */
    public synchronized int define(Numbered definition) {
        note(definition);
        return counts.merge(definition.mapping(), 1, Integer::sum) - 1;
    }

    /** Adds a definition that needs no number. */
    public synchronized void note(Definition definition) {
        try {
            if (!isStopped) {
                journal.add(definition);
            }
        } catch (IOException e) {
            fail(e);
        }
    }

    /**
     * A positive, even number that ties an operation's end to its start. The odd one after it is free for the receive
     * of an operation that also sends.
     */
    public int nextOperation() {
        int number = operations.addAndGet(2) & Integer.MAX_VALUE;
        return number != 0 ? number : nextOperation();
    }

    /** Notes that the rank is alive now, and what it waits for. The last such note tells of a rank that is killed. */
    public synchronized void noteAlive(List<Wait> latest) {
        try {
            if (!isStopped) {
                waits = latest;
                writeStatus(Ending.UNKNOWN, timeOf(System.nanoTime()));
            }
        } catch (IOException e) {
            fail(e);
        }
    }

    private synchronized void writeStatus(Ending ending, long time) throws IOException {
        statusFile.seek(0);
        statusFile.write(new RankStatus(ending, time, waits).toBytes());
    }

    public synchronized boolean isStopped() {
        return isStopped;
    }

    private synchronized void fail(IOException cause) {
        if (!isStopped) {
            warn("stops tracing", cause);
            stop(Ending.RECORDING_FAILED);
        }
    }

    private void stop(Ending ending) {
        if (isStopped) {
            return;
        }
        isStopped = true;
        isOn = false;
        long now = timeOf(System.nanoTime());
        locations.forEach(location -> location.end(now));
        locations.clear();
        noteEnd(ending, now);
    }

    private void noteEnd(Ending ending, long time) {
        RandomAccessFile finished = mayStillClose ? null : statusFile;
        try (finished) {
            writeStatus(ending, time);
        } catch (IOException e) {
            warn("cannot note its end", e);
        }
    }

    /** Ends this rank's part, and adds it to the archive. It waits for no other rank. */
    @Override
    public synchronized void close() {
        if (mayStillClose) {
            mayStillClose = false;
            noteEnd(Ending.CLOSED, timeOf(System.nanoTime()));
        }
        close(Ending.CLOSED);
    }

    /**
     * Like {@link #close}, for a rank whose JVM exits before it has closed. Another shutdown hook may yet close it,
     * which counts as an orderly end unless the rank was waiting for others.
     */
    public synchronized void exit(boolean isWaiting) {
        mayStillClose = !isStopped && !isWaiting;
        close(Ending.EXITED);
    }

    /** Like {@link #close}, and also adds what the other ranks have so far, since they are about to be killed. */
    public void abort() {
        close(Ending.ABORTED);
    }

    private synchronized void close(Ending ending) {
        if (!isClosed) {
            isClosed = true;
            stop(ending);
            try {
                journal.close();
                directory.handIn(rank, ending == Ending.ABORTED);
            } catch (IOException e) {
                warn("cannot finish the trace", e);
            }
        }
    }

    private void warn(String what, IOException cause) {
        System.err.println("tutti: rank " + rank + " " + what + " in " + directory + ": " + cause);
    }
}
