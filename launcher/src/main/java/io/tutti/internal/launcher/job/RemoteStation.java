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
import java.io.Serializable;
import java.net.ProtocolException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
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
import org.jspecify.annotations.Nullable;

/** Another host's share of a job, run by an {@link Agent} there. */
final class RemoteStation implements Station {
    private static final long RETRY_MILLIS = 500;
    private static final long QUIET_SECONDS = 2;
    private static final int PIPE_BYTES = 1 << 16;

    /** A short deadline is for ranks that run, not for a JVM that starts on a busy host. */
    private static final Duration LEAST_PATIENCE_TO_START = Duration.ofSeconds(60);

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

    private final Duration deadline;

    /** Why the agent is heard no more. */
    private volatile @Nullable String loss;

    /** Starts an agent on a host, which may come up as late as the job's deadline. */
    @SuppressWarnings("FutureReturnValueIgnored") // a timer
    static RemoteStation open(Host host, JobPlan plan, Share share, Set<Program> programs, Shipment shipment)
            throws IOException, InterruptedException {
        Duration silence = plan.settings().get(Settings.DEADLINE);
        Duration late = plan.settings().get(Settings.JOIN_DEADLINE);
        Duration deadline =
                plan.timeout().filter(limit -> limit.compareTo(late) < 0).orElse(late);
        Instant end = Instant.now().plus(deadline);
        String reason = "no answer";
        do {
            RemoteShell shell =
                    new RemoteShell(host, plan.access(), Collections.max(List.of(late, LEAST_PATIENCE_TO_START)));
            CompletableFuture<Void> overdue = new CompletableFuture<Void>()
                    .completeOnTimeout(
                            null, Duration.between(Instant.now(), end).toMillis(), TimeUnit.MILLISECONDS);
            overdue.thenRun(shell::kill);
            boolean hasAnswered = false;
            try {
                String cache = shell.logIn();
                hasAnswered = overdue.cancel(false);
                return new RemoteStation(host, shell, share, programs, shipment, cache, silence);
            } catch (IOException e) {
                reason = overdue.cancel(false) ? shell.explain(e) : reason;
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
            Host host,
            RemoteShell shell,
            Share share,
            Set<Program> programs,
            Shipment shipment,
            String cache,
            Duration deadline)
            throws IOException {
        this.deadline = deadline;
        this.host = host;
        this.shell = shell;
        for (Program program : programs) {
            relocated.put(program, program.relocated(entries -> shipment.add(entries, cache)));
        }
        agent = shell.startAgent(shipment, cache);
        agent.send(share);
        site = receive(Site.class);
    }

    private <T extends Serializable> T receive(Class<T> expected) throws IOException {
        return shell.vigil.during(() -> agent.receive(expected));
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
            throw new IOException("cannot start on " + host.name() + ": " + shell.explain(e), e);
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
        }
        reportLoss();
    }

    private PipedInputStream pipe(int rank, boolean isError) throws IOException {
        PipedOutputStream stream = new PipedOutputStream();
        streams.put(List.of(rank, isError), stream);
        return new PipedInputStream(stream, PIPE_BYTES);
    }

    private void read() {
        try {
            while (true) {
                Object news = receive(Serializable.class);
                shell.vigil.setPatience(deadline);
                if (news instanceof Bytes bytes) {
                    pass(bytes);
                } else if (news instanceof AgentChannel.Exit exit) {
                    known(running.remove(exit.rank()), exit.rank()).onExit(exit.rank(), exit.status());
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
        PipedOutputStream stream = known(streams.get(List.<Object>of(bytes.rank(), bytes.isError())), bytes.rank());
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
        for (long before = shell.vigil.now(); !shell.awaitExit(QUIET_SECONDS); before = shell.vigil.now()) {
            if (!reader.isAlive() || shell.vigil.isWaitingSince(before)) {
                shell.kill();
            }
        }
    }
}
