package io.tutti.internal.stream;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.runtime.messaging.PeerFailure;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether a stream has stopped before its end on this rank, and why. The two ends of a shuffle share one. */
final class StreamTermination {

    /**
     * A reason to stop.
     *
     * @param note what the peers are told
     * @param isUsers whether the program's own code threw the cause, which then reaches it unchanged
     */
    record Stop(StreamSignal note, Throwable cause, boolean isUsers) {}

    private final CommunicatorState context;
    private final String call;
    private final AtomicReference<@Nullable Stop> first = new AtomicReference<>();
    private final List<StreamChannel> channels = new CopyOnWriteArrayList<>();
    private final List<DrainLoop> loops = new CopyOnWriteArrayList<>();
    private @Nullable Throwable error;

    StreamTermination(CommunicatorState context, String call) {
        this.context = context;
        this.call = call;
    }

    /** Returns a loop that hears of a stop. */
    DrainLoop newLoop(String role, Supplier<DrainLoop.Wait> step) {
        String name = "tutti-stream-" + role + "-" + context.instance().rank().number();
        DrainLoop loop = new DrainLoop(name, context.progress(), step);
        loops.add(loop);
        return loop;
    }

    /** Opens channels, whose peers are told of a stop. */
    void open(List<StreamChannel> opened, DrainLoop listener) {
        channels.addAll(opened);
        opened.forEach(channel -> channel.open(listener::signal));
        tellPeers();
    }

    boolean isStopped() {
        return first.get() != null;
    }

    /** The first stop counts. The peers are told before this returns, since the caller may close its rank next. */
    void stop(Stop stop) {
        if (first.compareAndSet(null, stop)) {
            tellPeers();
            loops.forEach(DrainLoop::signal);
        }
    }

    private void tellPeers() {
        Stop stop = first.get();
        if (stop != null) {
            channels.forEach(channel -> channel.send(stop.note));
        }
    }

    Stop cancellation() {
        return heard(StreamSignal.stop(
                StreamSignal.Kind.CANCEL, ErrorClass.OTHER, "rank " + context.rank() + " cancelled the stream"));
    }

    /** The note is passed on as it is, so that every rank of a shuffle names the first cause. */
    static Stop heard(StreamSignal note) {
        return new Stop(note, note.reason(), false);
    }

    /** For what Tutti's own code threw. */
    Stop failure(Throwable cause) {
        if (cause instanceof MpiException error) {
            String reason = (error instanceof PeerFailure ? "" : origin()) + error.getMessage();
            return new Stop(StreamSignal.stop(StreamSignal.Kind.FAILURE, error.errorClass(), reason), error, false);
        }
        return usersFailure(cause);
    }

    Stop usersFailure(Throwable cause) {
        ErrorClass errorClass = cause instanceof MpiException error ? error.errorClass() : ErrorClass.OTHER;
        return new Stop(StreamSignal.stop(StreamSignal.Kind.FAILURE, errorClass, origin() + cause), cause, true);
    }

    private String origin() {
        return "the stream failed on rank " + context.rank() + ": ";
    }

    /** What the program gets for the stop. Tutti's own errors pass the error handler, once. */
    synchronized Throwable error() {
        Stop stop = Objects.requireNonNull(first.get());
        if (error == null) {
            try {
                error = !stop.isUsers && stop.cause instanceof MpiException own
                        ? context.report(call, own)
                        : stop.cause;
            } catch (RuntimeException | Error fromHandler) {
                error = fromHandler;
            }
        }
        return error;
    }

    /** To a sender, a cancellation is no error of Tutti's. */
    Throwable errorForSender() {
        Stop stop = Objects.requireNonNull(first.get());
        return stop.note.kind() == StreamSignal.Kind.CANCEL
                ? new CancellationException(stop.cause.getMessage())
                : error();
    }
}
