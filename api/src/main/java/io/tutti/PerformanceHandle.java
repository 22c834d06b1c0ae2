package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.tools.Reading;
import io.tutti.internal.tools.Variable;
import java.util.Collections;
import java.util.Map;
import java.util.function.Supplier;

/** A performance variable of one object, as one {@link PerformanceSession} sees it. Each call is atomic. */
public final class PerformanceHandle implements AutoCloseable {
    final Reading reading;
    private final PerformanceSession session;
    private final Variable variable;

    PerformanceHandle(PerformanceSession session, Variable variable, Reading reading) {
        this.session = session;
        this.variable = variable;
        this.reading = reading;
    }

    /** Returns what it measures. */
    public PerformanceVariable variable() {
        return new PerformanceVariable(variable);
    }

    /** Goes on measuring from the value that it has, and returns this handle. Starting twice is harmless. */
    public PerformanceHandle start() {
        change("started", reading::start);
        return this;
    }

    /** Keeps the value as it is until the next start. */
    public void stop() {
        change("stopped", reading::stop);
    }

    /** Sets a watermark to the present level, and any other value to 0. It stays started or stopped. */
    public void reset() {
        change("reset", reading::reset);
    }

    /** Sets the value from which it goes on. Of a variable with elements, that becomes the only one, with no name. */
    public void write(long value) {
        change("written", () -> reading.write(value));
    }

    /**
     * Returns the value, or the sum of the elements. A state is its number; a percentage needs {@link #readFraction}.
     */
    public long read() {
        return sum(readElements());
    }

    /** Reads and resets, so that no event falls between the two. */
    public long readAndReset() {
        checkChangeable("reset");
        return ifOpen(() -> {
            long value = sum(reading.read());
            reading.reset();
            return value;
        });
    }

    /** Returns the elements that have a value, sorted by name. Most variables have just one, whose name is empty. */
    public Map<String, Long> readElements() {
        require(variable.kind() != PerformanceVariable.Kind.PERCENTAGE, "is a percentage: use readFraction");
        return Collections.unmodifiableMap(ifOpen(reading::read));
    }

    /** Returns a percentage, from 0 to 1. */
    public double readFraction() {
        require(variable.kind() == PerformanceVariable.Kind.PERCENTAGE, "is not a percentage");
        return (double) sum(ifOpen(reading::read)) / Variable.ONE;
    }

    /** Returns the name of a state. */
    public String readState() {
        require(variable.kind() == PerformanceVariable.Kind.STATE, "is not a state");
        return variable.states().get((int) read());
    }

    /** Takes it out of its session. Closing twice is harmless. */
    @Override
    public void close() {
        session.monitor.run(() -> {
            reading.stop();
            session.handles.remove(this);
        });
    }

    private static long sum(Map<String, Long> elements) {
        return elements.values().stream().mapToLong(Long::longValue).sum();
    }

    private void change(String verb, Runnable action) {
        checkChangeable(verb);
        ifOpen(() -> {
            action.run();
            return this;
        });
    }

    private void checkChangeable(String verb) {
        require(!variable.isContinuous(), "is continuous, and cannot be " + verb);
    }

    private void require(boolean condition, String problem) {
        if (!condition) {
            throw new MpiException(ErrorClass.UNSUPPORTED_OPERATION, variable.name() + " " + problem);
        }
    }

    private <T> T ifOpen(Supplier<T> body) {
        return session.monitor.locked(() -> {
            if (!session.handles.contains(this)) {
                throw new MpiException(ErrorClass.ARG, "the handle of " + variable.name() + " is closed");
            }
            return body.get();
        });
    }
}
