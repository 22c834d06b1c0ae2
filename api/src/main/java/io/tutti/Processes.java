package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.ConnectAccept;
import io.tutti.internal.api.SpawnedJob;
import io.tutti.internal.control.net.PortListener;
import io.tutti.internal.runtime.settings.Settings;
import java.time.Duration;
import java.util.List;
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
                () -> SpawnedJob.spawn(context.instance().rank(), List.of(Arguments.present(commands, "commands"))));
    }

    /** Waits for a job that connects to the root's port, for as long as that is open. */
    public Intercommunicator accept(@Nullable Port port, int root) {
        return join(
                "accept",
                ErrorClass.PORT,
                root,
                () -> Arguments.present(port, "port")
                        .listener
                        .accept(deadline, context.instance().rank().peerTable()::countDropped));
    }

    /** Joins the job that has the {@linkplain Port#name named} port, which must accept by the deadline. */
    public Intercommunicator connect(@Nullable String portName, int root) {
        return join(
                "connect",
                ErrorClass.PORT,
                root,
                () -> PortListener.connect(
                        Arguments.present(portName, "port name").strip(), deadline));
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

    private Intercommunicator join(String call, ErrorClass errorClass, int root, ConnectAccept.Opening opening) {
        return context.call(
                call,
                () -> local.adopt(
                        new Intercommunicator(new ConnectAccept(local, context, errorClass).make(root, opening))));
    }
}
