package io.tutti.internal.launcher.job;

import io.tutti.internal.launcher.hosts.Host;
import io.tutti.internal.launcher.job.AgentChannel.Bytes;
import io.tutti.internal.launcher.program.Program;
import io.tutti.internal.launcher.program.ShippedJars;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.transport.Daemons;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.Serializable;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** Another host's share of a job, run by an {@link Agent} there. */
final class RemoteNodeLauncher implements NodeLauncher {

    private static final long QUIET_SECONDS = 2;
    private static final int PIPE_BYTES = 1 << 16;

    private record StreamId(int rank, boolean isError) {}

    private final Host host;
    private final RemoteShell shell;
    private final AgentChannel agent;
    private final Site site;
    private final Map<Program, Program> relocated = new HashMap<>();
    private final Map<Integer, Listener> running = new ConcurrentHashMap<>();
    private final Map<StreamId, PipedOutputStream> streams = new ConcurrentHashMap<>();
    private final Semaphore consumed = new Semaphore(0);
    private final Thread reader = Daemons.named("tutti-agent").newThread(this::read);

    private final Duration deadline;

    /** Why the agent is heard no more. */
    private volatile @Nullable String loss;

    /** Starts an agent on a host, and sends it what the programs need. */
    static RemoteNodeLauncher open(Host host, JobPlan plan, Share share, Set<Program> programs, ShippedJars shipment)
            throws IOException, InterruptedException {
        Login login = Login.to(host, plan);
        try {
            return new RemoteNodeLauncher(
                    host, login, share, programs, shipment, plan.settings().get(Settings.DEADLINE));
        } catch (IOException e) {
            throw login.shell().giveUp(e);
        }
    }

    private RemoteNodeLauncher(
            Host host, Login login, Share share, Set<Program> programs, ShippedJars shipment, Duration deadline)
            throws IOException {
        this.deadline = deadline;
        this.host = host;
        shell = login.shell();
        for (Program program : programs) {
            relocated.put(program, program.relocated(entries -> shipment.add(entries, login.cache())));
        }
        agent = shell.startAgent(shipment, login.cache());
        agent.send(share);
        site = receive(Site.class);
    }

    private <T extends Serializable> T receive(Class<T> expected) throws IOException {
        return shell.watchdog.during(() -> agent.receive(expected));
    }

    @Override
    public Site site() {
        return site;
    }

    @Override
    public List<String> reach(List<String> beacons) throws IOException {
        agent.send(new AgentChannel.Reach(beacons));
        try {
            return receive(AgentChannel.Reach.class).places();
        } catch (IOException e) {
            throw shell.giveUp(e);
        }
    }

    @Override
    public void start(int rank, RankCommand task, Listener listener) throws IOException {
        listener.onStart(rank, pipe(rank, false), pipe(rank, true));
        running.put(rank, listener);
        Program program = Objects.requireNonNull(relocated.get(task.program()));
        agent.send(new AgentChannel.Start(
                rank, new RankCommand(program, task.jvmOptions(), task.environment(), task.directory())));
        if (rank == 0) {
            agent.forward(rank, false, System.in, consumed::acquire);
        }
        if (reader.getState() == Thread.State.NEW) {
            reader.start();
        }
        reportLoss();
    }

    private PipedInputStream pipe(int rank, boolean isError) throws IOException {
        PipedOutputStream stream = new PipedOutputStream();
        streams.put(new StreamId(rank, isError), stream);
        return new PipedInputStream(stream, PIPE_BYTES);
    }

    private void read() {
        try {
            while (true) {
                Object news = receive(Serializable.class);
                // The agent now sends its pulse, so the patience for its start is over.
                shell.watchdog.setPatience(deadline);
                if (news instanceof Bytes bytes) {
                    pass(bytes);
                } else if (news instanceof AgentChannel.Exit exit) {
                    known(running.remove(exit.rank()), exit.rank()).onExit(exit.rank(), exit.status());
                } else if (news instanceof AgentChannel.Note note) {
                    known(running.get(note.rank()), note.rank()).onNote(note.rank(), note.text());
                } else if (news instanceof AgentChannel.Consumed) {
                    consumed.release();
                }
            }
        } catch (IOException ended) {
            loss = "the agent on " + host.name() + " is gone: " + shell.explain(ended);
            reportLoss();
        }
    }

    private static <T> T known(@Nullable T found, int rank) throws ProtocolException {
        if (found == null) {
            throw new ProtocolException("it spoke of rank " + rank + ", which it does not run");
        }
        return found;
    }

    private void pass(Bytes bytes) throws ProtocolException {
        PipedOutputStream stream = known(streams.get(new StreamId(bytes.rank(), bytes.isError())), bytes.rank());
        try {
            if (bytes.content().length == 0) {
                stream.close();
            } else {
                stream.write(bytes.content());
                stream.flush();
            }
        } catch (IOException readerGone) {
            // As in "tutti run ... | head", where a broken pipe ends a rank on this machine.
            kill(bytes.rank());
        }
    }

    private void reportLoss() {
        String cause = loss;
        if (cause != null) {
            streams.values().forEach(CloseHelper::quietClose);
            running.forEach((rank, listener) -> listener.onUnreachable(rank, cause));
        }
    }

    @Override
    public void kill(int rank) {
        agent.send(new AgentChannel.Kill(rank));
    }

    @Override
    public void stop() {
        shell.hangUp();
    }

    /** Waits for the last output, however slowly it is taken, but not for a host that has gone silent. */
    @Override
    public void close() {
        shell.hangUp();
        for (long before = shell.watchdog.now(); !shell.awaitExit(QUIET_SECONDS); before = shell.watchdog.now()) {
            if (!reader.isAlive() || shell.watchdog.isWaitingSince(before)) {
                shell.kill();
            }
        }
    }
}
