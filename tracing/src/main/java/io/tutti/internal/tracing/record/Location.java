package io.tutti.internal.tracing.record;

import io.tutti.internal.tracing.format.Event;
import io.tutti.internal.tracing.format.EventFile;
import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.record.Definition.Routine;
import org.agrona.collections.IntArrayList;

/**
 * The events of one thread, which alone may use it. Calls of MPI may nest, where one is made of others, and only the
 * outermost is a region. Events belong to that call, and are dropped if it began while the measurement was off.
 */
public final class Location implements AutoCloseable {
    private final Recorder recorder;
    private final long id;
    private final EventFile file;
    private final Thread thread = Thread.currentThread();
    private final long[] values = new long[Event.MAX_FIELDS];

    /** The open regions. One that was entered while the measurement was off is kept as {@code ~region}. */
    private final IntArrayList regions = new IntArrayList();

    private long time;
    private int depth;

    /** The region of the outermost call. */
    private int call;

    private boolean takesEvents;

    /** Whether the call has read the clock after its work, which its leaving then need not. */
    private boolean hasEndTime;

    Location(Recorder recorder, long id, EventFile file) {
        this.recorder = recorder;
        this.id = id;
        this.file = file;
    }

    /** Begins a call. If not {@code withEvents}, nothing but the call itself is recorded. */
    public Location enterCall(Routine routine, boolean withEvents) {
        return enterCall(routine, withEvents, System.nanoTime());
    }

    /** The same for a call that began at a given {@link System#nanoTime}. */
    public Location enterCall(Routine routine, boolean withEvents, long nanoTime) {
        if (depth++ == 0) {
            call = recorder.intern(routine);
            time = recorder.timeOf(nanoTime);
            takesEvents = push(call) && withEvents;
            hasEndTime = false;
        }
        return this;
    }

    /** Ends the call that was entered last. */
    @Override
    public void close() {
        if (--depth == 0) {
            takesEvents = false;
            if (!hasEndTime) {
                readClock();
            }
            unwind(call);
        }
    }

    /** Whether the innermost call is a part of another. */
    public boolean isNested() {
        return depth > 1;
    }

    /** Whether {@link #write} has any effect. */
    public boolean takesEvents() {
        return takesEvents;
    }

    /** Enters a region of the program. */
    public void enter(int region) {
        readClock();
        push(region);
    }

    private boolean push(int region) {
        boolean isOn = recorder.isOn();
        regions.addInt(isOn ? region : ~region);
        if (isOn) {
            values[0] = region;
            file.write(time, Event.ENTER, values);
        }
        return isOn;
    }

    /** Leaves a region, and any that are still open within it. If this thread is not in it, nothing happens. */
    public void leave(int region) {
        readClock();
        unwind(region);
    }

    private void unwind(int region) {
        int place = regions.size() - 1;
        while (place >= 0 && regions.getInt(place) != region && regions.getInt(place) != ~region) {
            place--;
        }
        while (place >= 0 && regions.size() > place) {
            values[0] = regions.popInt();
            if (values[0] >= 0) {
                file.write(time, Event.LEAVE, values);
            }
        }
    }

    /** Says that the call has done its work. Its events so far have the time of its start, and later ones this time. */
    public Location tick() {
        readClock();
        hasEndTime = depth == 1;
        return this;
    }

    private long readClock() {
        time = recorder.timeOf(System.nanoTime());
        return time;
    }

    /** Records a metric's value, within a call or not. */
    public void sample(int metric, int type, long bits) {
        if (recorder.isOn()) {
            file.write(readClock(), Event.METRIC, hold(metric, 1, type, bits, 0, 0));
        }
    }

    void mark(boolean isOn) {
        values[0] = isOn ? Otf2.MEASUREMENT_ON : Otf2.MEASUREMENT_OFF;
        file.write(readClock(), Event.MEASUREMENT_ON_OFF, values);
    }

    // The fields of an event, as Event lists them. There is no variable arity, which would allocate.

    public void write(Event event) {
        write(event, 0, 0, 0, 0, 0, 0);
    }

    public void write(Event event, long a) {
        write(event, a, 0, 0, 0, 0, 0);
    }

    public void write(Event event, long a, long b) {
        write(event, a, b, 0, 0, 0, 0);
    }

    public void write(Event event, long a, long b, long c) {
        write(event, a, b, c, 0, 0, 0);
    }

    public void write(Event event, long a, long b, long c, long d) {
        write(event, a, b, c, d, 0, 0);
    }

    public void write(Event event, long a, long b, long c, long d, long e) {
        write(event, a, b, c, d, e, 0);
    }

    public void write(Event event, long a, long b, long c, long d, long e, long f) {
        if (takesEvents) {
            file.write(time, event, hold(a, b, c, d, e, f));
        }
    }

    private long[] hold(long a, long b, long c, long d, long e, long f) {
        values[0] = a;
        values[1] = b;
        values[2] = c;
        values[3] = d;
        values[4] = e;
        values[5] = f;
        return values;
    }

    long id() {
        return id;
    }

    boolean isOf(Thread other) {
        return thread.equals(other);
    }

    /** Ends the file, and if the thread lives, leaves its regions at {@code now}. Any thread may call it. */
    void end(long now) {
        file.close(thread.isAlive() ? now : 0);
    }

    boolean endIfOrphaned() {
        boolean isOrphaned = !thread.isAlive();
        if (isOrphaned) {
            end(0);
        }
        return isOrphaned;
    }
}
