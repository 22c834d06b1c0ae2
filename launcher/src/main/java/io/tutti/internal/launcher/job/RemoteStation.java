package io.tutti.internal.launcher.job;

import io.tutti.internal.launcher.hosts.Host;
import io.tutti.internal.launcher.job.AgentChannel.Bytes;
import io.tutti.internal.launcher.program.Program;
import io.tutti.internal.launcher.program.Shipment;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.transport.Daemons;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.agrona.CloseHelper;

/** Another host's share of a job, run by an {@link Agent} there. */
final class RemoteStation implements Station {
    private static final long RETRY_MILLIS = 500;
    private static final long QUIET_SECONDS = 2;
    private static final int PIPE_BYTES = 1 << 16;

    /** What ssh says of a host that is there and will not have us. Trying again could get the account locked. */
    private static final List<String> REFUSALS = List.of("permission denied", "host key verification failed");

    private final Host host;
    private final RemoteShell shell;
    private final AgentChannel agent;
    private final Site site;
    private final Map<Program, Program> relocated = new HashMap<>();
    private final Map<Integer, Listener> running = new ConcurrentHashMap<>();
    private final Map<List<Object>, PipedOutputStream> streams = new ConcurrentHashMap<>();
    private final Semaphore consumed = new Semaphore(0);
    private final Thread reader = Daemons.named("tutti-agent").newThread(this::read);

    /** Odd while the reader waits for the agent. */
    private volatile long steps;

    /** Starts an agent on a host, which may come up as late as the job's deadline. */
    @SuppressWarnings("FutureReturnValueIgnored") // a timer
    static RemoteStation open(Host host, JobPlan plan, Share share, Set<Program> programs, Shipment shipment)
            throws IOException, InterruptedException {
        Duration silence = plan.settings().get(Settings.DEADLINE);
        Duration deadline =
                plan.timeout().filter(limit -> limit.compareTo(silence) < 0).orElse(silence);
        Instant end = Instant.now().plus(deadline);
        String reason = "no answer";
        do {
            RemoteShell shell = new RemoteShell(host, plan.access());
            CompletableFuture<Void> overdue = new CompletableFuture<Void>()
                    .completeOnTimeout(
                            null, Duration.between(Instant.now(), end).toMillis(), TimeUnit.MILLISECONDS);
            overdue.thenRun(shell::kill);
            boolean hasAnswered = false;
            try {
                String cache = shell.logIn();
                hasAnswered = overdue.cancel(false);
                return new RemoteStation(host, shell, share, programs, shipment, cache);
            } catch (IOException e) {
                reason = overdue.cancel(false) ? shell.lastWords() : reason;
                boolean isRefused = REFUSALS.stream().anyMatch(reason.toLowerCase(Locale.ROOT)::contains);
                if (hasAnswered || isRefused || shell.isMisconfigured()) {
                    shell.kill();
                    throw new IOException("cannot start on " + host.name() + ": " + reason, e);
                }
            }
            shell.kill();
            Thread.sleep(RETRY_MILLIS);
        } while (Instant.now().isBefore(end));
        throw new IOException("cannot reach " + host.name() + " within " + deadline.toSeconds() + " s: " + reason);
    }

    private RemoteStation(
            Host host, RemoteShell shell, Share share, Set<Program> programs, Shipment shipment, String cache)
            throws IOException {
        this.host = host;
        this.shell = shell;
        for (Program program : programs) {
            relocated.put(program, program.relocated(entries -> shipment.add(entries, cache)));
        }
        agent = shell.startAgent(shipment, cache);
        agent.send(share);
        site = (Site) agent.receive();
    }

    @Override
    public Site site() {
        return site;
    }

    @Override
    public List<String> reach(List<String> beacons) throws IOException {
        agent.send(new AgentChannel.Reach(beacons));
        try {
            return ((AgentChannel.Reach) agent.receive()).places();
        } catch (IOException e) {
            throw new IOException("cannot start on " + host.name() + ": " + shell.lastWords(), e);
        }
    }

    @Override
    public void start(int rank, Task task, Listener listener) throws IOException {
        listener.onStart(rank, pipe(rank, false), pipe(rank, true));
        running.put(rank, listener);
        Program program = Objects.requireNonNull(relocated.get(task.program()));
        agent.send(new AgentChannel.Start(
                rank, new Task(program, task.jvmOptions(), task.environment(), task.directory())));
        if (rank == 0) {
            agent.forward(rank, false, System.in, consumed::acquire);
        }
        if (reader.getState() == Thread.State.NEW) {
            reader.start();
        } else if (steps < 0) {
            reportLoss();
        }
    }

    private PipedInputStream pipe(int rank, boolean isError) throws IOException {
        PipedOutputStream stream = new PipedOutputStream();
        streams.put(List.of(rank, isError), stream);
        return new PipedInputStream(stream, PIPE_BYTES);
    }

    private void read() {
        try {
            for (long step = 1; ; step += 2) {
                steps = step;
                Object news = agent.receive();
                steps = step + 1;
                if (news instanceof Bytes bytes) {
                    pass(bytes);
                } else if (news instanceof AgentChannel.Exit exit) {
                    Objects.requireNonNull(running.remove(exit.rank())).onExit(exit.rank(), exit.status());
                } else {
                    consumed.release();
                }
            }
        } catch (IOException ended) {
            steps = -1;
            reportLoss();
        }
    }

    private void pass(Bytes bytes) {
        PipedOutputStream stream = Objects.requireNonNull(streams.get(List.<Object>of(bytes.rank(), bytes.isError())));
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
        streams.values().forEach(CloseHelper::quietClose);
        if (!running.isEmpty()) {
            String cause = "the agent on " + host.name() + " has ended: " + shell.lastWords();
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
        for (long before = steps; !shell.awaitExit(QUIET_SECONDS); before = steps) {
            if (before == steps && (before <= 0 || before % 2 == 1)) {
                shell.kill();
            }
        }
    }
}
