package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.runtime.settings.EnumNames;
import io.tutti.internal.tools.Monitor;
import io.tutti.internal.tools.Reading;
import io.tutti.internal.tools.Variable;
import io.tutti.internal.tools.Variables;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One tool's handles of performance variables. Nothing done in it shows in another session. A new handle is stopped,
 * unless its variable is continuous.
 */
public final class PerformanceSession implements AutoCloseable {
    final Monitor monitor;

    // Guarded by the progress lock, so that all handles start or stop at one instant.
    final Set<PerformanceHandle> handles = new LinkedHashSet<>();
    private boolean isClosed;

    PerformanceSession(Monitor monitor) {
        this.monitor = monitor;
    }

    /** Returns a handle of a variable of this rank. */
    public PerformanceHandle handle(String variable) {
        return open(variable, PerformanceVariable.Binding.RANK, monitor);
    }

    /**
     * Returns a handle of a variable of the link to a rank of a communicator; of an intercommunicator, a remote one.
     */
    public PerformanceHandle handle(String variable, Communicator communicator, int rank) {
        CommunicatorState context = own(Arguments.present(communicator, "communicator", ErrorClass.COMM).context);
        context.checkOpen();
        int peer = context.addressees()
                .peerAt(Arguments.rank(rank, context.addressees().size(), "rank", ErrorClass.RANK));
        return open(variable, PerformanceVariable.Binding.LINK, monitor.subjectOf(peer));
    }

    /** Returns a handle of a variable of a communicator. It keeps its last value once that is closed. */
    public PerformanceHandle handle(String variable, Communicator communicator) {
        CommunicatorState context = own(Arguments.present(communicator, "communicator", ErrorClass.COMM).context);
        return open(variable, PerformanceVariable.Binding.COMMUNICATOR, Monitor.subjectOf(context));
    }

    /** Returns a handle of a variable of a window. It keeps its last value once that is closed. */
    public PerformanceHandle handle(String variable, Window<?> window) {
        own(Arguments.present(window, "window", ErrorClass.WIN).context);
        window.window.checkOpen();
        return open(variable, PerformanceVariable.Binding.WINDOW, window.window);
    }

    /** Starts all handles that can be started. */
    public void start() {
        forEach(Reading::start);
    }

    /** Stops all handles that can be stopped. */
    public void stop() {
        forEach(Reading::stop);
    }

    /** Resets all handles that can be reset. */
    public void reset() {
        forEach(Reading::reset);
    }

    /** Closes the handles. Closing twice is harmless. */
    @Override
    public void close() {
        monitor.run(() -> {
            handles.forEach(handle -> handle.reading.stop());
            handles.clear();
            isClosed = true;
        });
    }

    private CommunicatorState own(CommunicatorState context) {
        if (!context.instance().rank().equals(monitor.rank())) {
            throw new MpiException(ErrorClass.ARG, "the object belongs to another rank than the session");
        }
        return context;
    }

    private PerformanceHandle open(String name, PerformanceVariable.Binding binding, Object subject) {
        Variable variable = Variables.named(Arguments.present(name, "name"));
        if (variable.binding() != binding) {
            throw new MpiException(
                    ErrorClass.ARG,
                    "%s is a variable of a %s, not of a %s"
                            .formatted(name, EnumNames.of(variable.binding()), EnumNames.of(binding)));
        }
        return monitor.locked(() -> {
            checkOpen();
            PerformanceHandle handle = new PerformanceHandle(this, variable, monitor.open(variable, subject));
            handles.add(handle);
            return handle;
        });
    }

    private void forEach(Consumer<Reading> action) {
        monitor.run(() -> {
            checkOpen();
            handles.stream()
                    .filter(handle -> !handle.variable().isContinuous())
                    .forEach(handle -> action.accept(handle.reading));
        });
    }

    private void checkOpen() {
        if (isClosed) {
            throw new MpiException(ErrorClass.SESSION, "the session is closed");
        }
    }
}
