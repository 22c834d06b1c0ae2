package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.ConnectAccept;
import io.tutti.internal.api.PendingAccept;
import io.tutti.internal.api.SpawnedJob;
import io.tutti.internal.control.net.PortListener;
import io.tutti.internal.runtime.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The calls that join a communicator's ranks to those of another job. All its ranks make them, and only the root's
 * other arguments matter.
 *
 * <pre>{@code
 * Intercommunicator workers = world.processes().spawn(0, Command.of(Worker.class).times(4));
 * }</pre>
 */
public final class Processes {
    private final Communicator local;
    private final CommunicatorState context;
    private final Duration deadline;

    Processes(Communicator local) {
        this.local = local;
        context = local.context;
        deadline = context.instance().rank().settings().get(Settings.JOIN_DEADLINE);
    }

    /**
     * Starts a job whose ranks run the commands in order and find these as their {@linkplain Mpi#parent parent}. The
     * root's JVM does not end before they have, unless it is made to exit.
     */
    public Intercommunicator spawn(int root, Command... commands) {
        return join(
                        "spawn",
                        ErrorClass.SPAWN,
                        root,
                        () -> Optional.of(SpawnedJob.spawn(
                                context.instance().rank(), List.of(Arguments.present(commands, "commands")))))
                .orElseThrow();
    }

    /** Waits for a job that connects to the root's port, for as long as that is open. */
    public Intercommunicator accept(@Nullable Port port, int root) {
        return join("accept", ErrorClass.PORT, root, () -> awaitCaller(port, new CompletableFuture<>()))
                .orElseThrow();
    }

    /**
     * Like {@link #accept(Port, int)}, but all ranks get nothing if no job has connected when the root's time is up.
     * With a time of zero it takes only a job that is waiting already.
     */
    public Optional<Intercommunicator> accept(@Nullable Port port, int root, Duration timeout) {
        CompletableFuture<Duration> timeUp = new CompletableFuture<>();
        try {
            return join("accept", ErrorClass.PORT, root, () -> {
                long nanos = Waits.nanos(timeout);
                return awaitCaller(port, timeUp.completeOnTimeout(timeout, nanos, TimeUnit.NANOSECONDS));
            });
        } finally {
            // Frees the timer.
            timeUp.cancel(false);
        }
    }

    /**
     * Starts {@link #accept(Port, int)}. The communicator is free for other calls meanwhile. If the root {@linkplain
     * Request#cancel cancels} its request before a job has connected, the requests of all ranks end as cancelled. On
     * another rank, cancelling has no effect.
     */
    public ValueRequest<Intercommunicator> startAccept(@Nullable Port port, int root) {
        return context.call("startAccept", () -> {
            CompletableFuture<?> cancellation = new CompletableFuture<>();
            PendingAccept accept =
                    new PendingAccept(context, root, () -> awaitCaller(port, cancellation), cancellation);
            return local.nonBlocking()
                    .launch(new ValueRequest<>(local, "startAccept", accept, () -> adopt(accept.joined())));
        });
    }

    private Optional<PortListener.LeaderChannel> awaitCaller(@Nullable Port port, CompletableFuture<?> end)
            throws IOException {
        return Arguments.present(port, "port")
                .listener
                .accept(deadline, context.instance().rank().peerTable()::countDropped, end);
    }

    /** Joins the job that has the {@linkplain Port#name named} port, which must accept by the deadline. */
    public Intercommunicator connect(@Nullable String portName, int root) {
        return join(
                        "connect",
                        ErrorClass.PORT,
                        root,
                        () -> Optional.of(PortListener.connect(
                                Arguments.present(portName, "port name").strip(), deadline)))
                .orElseThrow();
    }

    /**
     * Waits for all ranks of the communicator, in both groups, and closes it. It works for any communicator. If it was
     * the last with ranks of another job, the sockets and memory that served that job are given back.
     */
    public void disconnect() {
        local.barrier();
        local.close();
        context.disconnect();
    }

    private Optional<Intercommunicator> join(
            String call, ErrorClass errorClass, int root, ConnectAccept.Opening opening) {
        return context.call(
                call,
                () -> new ConnectAccept(context, root, errorClass)
                        .make(context, opening)
                        .map(this::adopt));
    }

    private Intercommunicator adopt(CommunicatorState joined) {
        return local.adopt(new Intercommunicator(joined));
    }
}
