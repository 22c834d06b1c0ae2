package io.tutti.internal.testkit;

import io.tutti.Joining;
import io.tutti.Mpi;
import io.tutti.internal.control.diagnosis.Snapshot;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.transport.IpcDriver;
import io.tutti.testkit.MpiTest.Mode;
import io.tutti.testkit.RankControl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A set of ranks. They serve test after test, for as long as none is lost. */
@SuppressWarnings("serial") // its lambdas go only to processes that it has started
final class RankPool implements RankControl {
    /** For all but the test's own code. */
    static final Duration DEADLINE = Duration.ofSeconds(60);

    /** How long ranks may take to fail by themselves once one has. */
    private static final Duration OWN_FAILURES = Duration.ofMillis(100);

    /** Ending the job is costly where the ranks have joined it once for all tests, and they tend to assume alike. */
    private static final Duration OWN_ASSUMPTIONS = Duration.ofSeconds(1);

    private static final Duration UNWINDING = Duration.ofSeconds(2);

    private final JobSeries jobs;
    private final List<RankHost> rankHosts = new CopyOnWriteArrayList<>();
    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();
    private final Set<Integer> lost = ConcurrentHashMap.newKeySet();
    private final Pauses pauses = new Pauses();

    /** Threads that a rank starts belong to it too. */
    private final InheritableThreadLocal<Integer> rankOfThread = new InheritableThreadLocal<>();

    private volatile JobSpec spec;
    private volatile ParallelCall round = new ParallelCall();
    private volatile @Nullable Diagnosis diagnosis;

    private List<String> java = List.of();
    private @Nullable RankHost driverHost;

    /** Whether the pool has put the ranks in a job, as opposed to none or one that they have joined by themselves. */
    private boolean isJoined;

    /** How many jobs it has put them in. */
    private int ownJobs;

    RankPool(JobSpec spec) {
        this.spec = spec;
        jobs = new JobSeries(() -> this.spec, this::startDriver, this::giveUp);
    }

    void start(Class<?> testClass) throws IOException {

        if (spec.hasThreads()) {
            for (int rank = 0; rank < spec.ranks(); rank++) {
                int number = rank;
                rankOfThread.set(rank);
                rankHosts.add(new ThreadRankHost(rank, spec.label(rank), () -> joinOnThread(number), this));
            }
            rankOfThread.remove();
            return;
        }
        Path arguments = Files.createTempFile("tutti-test", ".args");
        resources.push(() -> Files.delete(arguments));
        java = JavaCommand.write(spec, testClass, arguments);
        for (int rank = 0; rank < spec.ranks(); rank++) {
            rankHosts.add(new ProcessRankHost(
                    rank, spec.label(rank), java, jobs.address().environment(rank, spec.ranks()), this));
        }
    }

    private Mpi joinOnThread(int rank) {
        Joining joining = Mpi.joining(rank, spec.ranks()).withDeadline(DEADLINE);
        for (Map.Entry<String, String> setting : spec.overrides().entrySet()) {
            joining = joining.withSetting(setting.getKey(), setting.getValue());
        }
        return joining.join(jobs.address().toString(), jobs.address().secret());
    }

    /** Ranks that have joined by themselves stay in the job that they have. */
    boolean canBecome(JobSpec other) {
        return spec.hasProcessesLike(other) && jobs.inUse() <= (isJoined ? 1 : 0);
    }

    /** Gives the next job other nodes or settings. */
    void become(JobSpec other) throws Throwable {
        if (other.equals(spec)) {
            return;
        }
        Map<String, @Nullable String> changes = new HashMap<>();
        Map<String, String> wanted = other.systemProperties();
        Stream.of(spec, other)
                .flatMap(each -> each.overrides().keySet().stream())
                .map(name -> Settings.named(name).property())
                .forEach(property -> changes.put(property, wanted.get(property)));
        isJoined = false;
        run(
                worker -> {
                    worker.leave();
                    RankMain.change(changes);
                },
                DEADLINE);
        spec = other;
    }

    JobSpec spec() {
        return spec;
    }

    private AutoCloseable startDriver(Path directory, int ranks) throws IOException {
        if (spec.hasThreads()) {
            return IpcDriver.start(directory, ranks);
        }
        if (driverHost == null) {
            // Not in a rank, which may be killed, nor here, where Aeron may lack its JVM flag.
            driverHost = new ProcessRankHost(spec.ranks(), "the Aeron driver", java, Map.of(), this);
            resources.push(driverHost);
        }
        RankHost host = driverHost;
        host.run(worker -> worker.drivers().put(directory, IpcDriver.start(directory, ranks)))
                .join();
        return () -> host.run(worker -> Objects.requireNonNull(worker.drivers().remove(directory))
                        .close())
                .join();
    }

    @Nullable
    Integer rankOfCaller() {
        return rankOfThread.get();
    }

    /** Gives each rank a new communicator, after joining a job if they are in none, and goes on with {@code next}. */
    void open(Worker.Order next) throws Throwable {
        ownJobs += isJoined ? 0 : 1;
        isJoined = true;
        run(
                worker -> {
                    worker.open();
                    next.carryOut(worker);
                },
                DEADLINE);
    }

    /**
     * Carries out an order on all ranks that are left. If it fails on one, or takes too long, the job is ended so that
     * the others come back.
     */
    synchronized void run(Worker.Order order, Duration limit) throws Throwable {
        ParallelCall started = new ParallelCall();
        round = started;
        diagnosis = null;
        for (int rank = 0; rank < rankHosts.size(); rank++) {
            if (!lost.contains(rank)) {
                started.add(rank, rankHosts.get(rank).run(order));
            }
        }
        lost.forEach(rank -> started.end(rank, null));
        try {
            if (!started.awaitVerdict(limit)) {
                long millis = limit.toMillis();
                throw diagnose()
                        .after("timed out after "
                                + (millis % 1000 == 0 ? millis / 1000 + " seconds" : millis + " milliseconds"));
            }
        } catch (InterruptedException | TimeoutException e) {
            diagnosis = e instanceof InterruptedException ? diagnose() : null;
            callOff("the test has timed out");
            throw e;
        }
        if (started.hasFailed()) {
            started.awaitAll(started.isOnlyAborted() ? OWN_ASSUMPTIONS : OWN_FAILURES);
            if (!started.running().isEmpty() || !started.isOnlyAborted()) {
                callOff("the test has failed on another rank");
            }
            throw started.cause();
        }
    }

    /** Where the ranks were when JUnit's own time-out cut an order short, if it did. */
    synchronized Optional<Diagnosis> lastInterruption() {
        return Optional.ofNullable(diagnosis);
    }

    private Diagnosis diagnose() {
        Diagnosis found = new Diagnosis();
        List<Integer> running = round.running();
        for (int rank = 0; rank < rankHosts.size(); rank++) {
            if (lost.contains(rank)) {
                found.add(rank, "was killed");
            } else if (pauses.isPaused(rank)) {
                found.add(rank, "is paused");
            } else if (running.contains(rank)) {
                found.add(rank, snapshotOf(rank), rankHosts.get(rank).stack());
            } else {
                found.add(rank, "has finished");
            }
        }
        return found;
    }

    private CompletableFuture<Snapshot> snapshotOf(int rank) {
        return jobs.jobOf(rank)
                .map(job -> job.snapshotOf(rank))
                .orElse(CompletableFuture.completedFuture(Snapshot.saying("is in no job")));
    }

    /** Brings the ranks back, by ever stronger means. */
    private void callOff(String cause) {
        round.provoke();
        jobs.fail(cause);
        pauses.resumeAll();
        if (!round.awaitAll(UNWINDING.dividedBy(2))) {
            round.stopListening();
            round.running().forEach(rank -> rankHosts.get(rank).interrupt());
            round.awaitAll(UNWINDING);
            round.running().forEach(this::giveUp);
        }
    }

    /**
     * Ends a test, and returns whether the ranks can serve another.
     *
     * @param keepsJob false if the test may have left a trace in the job that another could see
     */
    boolean endTest(boolean keepsJob) throws Throwable {
        pauses.resumeAll();
        boolean hasFailed = jobs.hasFailed();
        if (isJoined && (hasFailed || !keepsJob)) {
            isJoined = false;
            run(Worker::leave, DEADLINE);
        }
        // Ranks that have joined by themselves may be unable to do so again.
        boolean isStranded = hasFailed && jobs.count() > ownJobs;
        boolean isWhole = lost.isEmpty() && rankHosts.stream().allMatch(RankHost::isAlive);
        if (isStranded || !isWhole) {
            return false;
        }
        jobs.tidy();
        return spec.mode() != Mode.FRESH_PROCESSES;
    }

    /** Runs {@code @AfterAll} where it can still run, and ends the ranks. */
    void disband() throws Throwable {
        boolean hasFailed = jobs.hasFailed();
        try {
            run(Worker::finishAll, DEADLINE);
            run(Worker::leave, DEADLINE);
        } catch (Throwable e) {
            if (!hasFailed && rankHosts.stream().allMatch(RankHost::isAlive)) {
                throw e;
            }
        } finally {
            rankHosts.parallelStream().forEach(RankHost::close);
            resources.push(jobs);
            CloseHelper.closeAll(resources);
        }
    }

    @Override
    public void kill(int rank) {
        RankHost rankHost = hostOf(rank);
        giveUp(rank);
        jobs.kill(rank, "the test killed it");
        if (rankHost.isCaller()) {
            throw new AssertionError(spec.label(rank) + " is dead");
        }
    }

    private void giveUp(int rank) {
        if (lost.add(rank)) {
            ParallelCall current = round;
            current.excuse(rank);
            jobs.excuse(rank);
            rankHosts.get(rank).kill();
            pauses.resume(rank);
            current.end(rank, null);
        }
    }

    @Override
    public void pause(int rank, Duration time) {
        RankHost rankHost = hostOf(rank);
        pauses.pause(
                rank,
                () -> rankHost instanceof ProcessRankHost process ? process.pause() : pauseCalls(rank),
                rankHost.isCaller(),
                time);
    }

    /** A thread cannot be stopped, but its calls can. */
    private Runnable pauseCalls(int rank) {
        return jobs.jobOf(rank)
                .orElseThrow(() -> new IllegalStateException(
                        "a thread can only be paused in a test that takes a Communicator or Mpi"))
                .pause(rank);
    }

    @Override
    public void resume(int rank) {
        hostOf(rank);
        pauses.resume(rank);
    }

    private RankHost hostOf(int rank) {
        if (rank < 0 || rank >= rankHosts.size()) {
            throw new IllegalArgumentException("the ranks are 0 to " + (rankHosts.size() - 1) + ", not " + rank);
        }
        return rankHosts.get(rank);
    }
}
