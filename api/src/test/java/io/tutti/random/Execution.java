package io.tutti.random;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Communicator;
import io.tutti.Group;
import io.tutti.Mpi;
import io.tutti.Ranks;
import io.tutti.error.MpiException;
import io.tutti.op.IntOp;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One run of a program on a job, and the verdict on it. */
final class Execution {
    private static final int DEADLINE_SECONDS = 4 * JvmResources.PATIENCE_SECONDS;

    final Program program;
    final Ranks job;
    final Path directory;

    private final Map<Mpi, Group> worlds = new ConcurrentHashMap<>();
    private final Set<Thread> running = ConcurrentHashMap.newKeySet();
    private final Set<Integer> affected = ConcurrentHashMap.newKeySet();
    private final Set<Integer> gaveUp = ConcurrentHashMap.newKeySet();
    private final Set<MpiException> handled = ConcurrentHashMap.newKeySet();
    private final List<Throwable> problems = new CopyOnWriteArrayList<>();

    Execution(Program program, Ranks job, Path directory) {
        this.program = program;
        this.job = job;
        this.directory = directory;
    }

    void runAndCheck() {
        // No thread of its own: a close in a deadlock would wait for that as for one of the program's.
        CompletableFuture<Void> watchdog = new CompletableFuture<>();
        watchdog.orTimeout(DEADLINE_SECONDS, TimeUnit.SECONDS).exceptionally(timeout -> endStuckRanks());
        Throwable thrown = CompletableFuture.runAsync(() -> job.run(this::runRank), Runnable::run)
                .handle((none, failure) -> failure)
                .join();
        watchdog.complete(null);
        if (program.fault().kind() == Fault.Kind.CRASH && thrown == null) {
            problems.add(new AssertionError("the injected exception never came out"));
        } else if (thrown != null && !(thrown.getCause() instanceof Fault.Injected)) {
            problems.add(thrown.getCause());
        }
        if (!problems.isEmpty()) {
            AssertionError failure = new AssertionError(
                    "%s\n%s\nRepeat it with -Drandom.seed=%d".formatted(problems.get(0), program, program.seed()));
            problems.stream().distinct().forEach(failure::addSuppressed);
            IntStream.range(0, program.layout().size).forEach(job::kill);
            throw failure;
        }
    }

    private Void endStuckRanks() {
        running.forEach(thread -> {
            AssertionError stuck = new AssertionError(thread.getName() + " did not finish");
            stuck.setStackTrace(thread.getStackTrace());
            problems.add(stuck);
        });
        IntStream.range(0, program.layout().size).forEach(job::kill);
        return null;
    }

    private void runRank(Mpi mpi) {
        running.add(Thread.currentThread());
        worlds.put(mpi, mpi.world().group());
        Mpi closing = program.endsJob() ? mpi : null;
        try (closing) {
            FaultInjector injector = new FaultInjector(this, mpi);
            if (runSteps(mpi, injector)) {
                LinkResources.awaitEmptyQueues(mpi);
            }
            program.finale().ifPresent(step -> new Member(this, mpi, injector, null, mpi.world()).run(List.of(step)));
        } catch (Fault.Injected crash) {
            throw crash;
        } catch (RuntimeException | AssertionError e) {
            // Only the first exception of a job comes out of it, and that may be an injected one.
            problems.add(e);
            throw e;
        } finally {
            running.remove(Thread.currentThread());
        }
    }

    /** Returns whether the rank goes on as if nothing had happened, and so must hold nothing any more. */
    private boolean runSteps(Mpi mpi, FaultInjector injector) {
        try (Communicator ranks = mpi.world().duplicate()) {
            Member first = new Member(this, mpi, injector, null, ranks);
            try {
                first.revokingOnFailure(member -> {
                    member.run(program.steps());
                    injector.onLastCheckpoint(ranks);
                });
            } catch (MpiException | Fault.Injected e) {
                gaveUp.add(first.rank);
                checkHandled(e, first);
                if (e instanceof Fault.Injected && program.fault().kind() == Fault.Kind.CRASH) {
                    throw e;
                }
            }
            if (!injector.finish() || program.fault().kind() == Fault.Kind.CRASH) {
                return false;
            }
            if (program.recovers()) {
                recover(first);
            }
            return program.finale().isEmpty();
        }
    }

    private void recover(Member first) {
        boolean hasVictimEnded = program.fault().kind().endsVictim();
        int[] left = IntStream.of(first.members)
                .filter(rank -> !hasVictimEnded || rank != program.fault().victim())
                .toArray();
        try (Communicator survivors = first.ranks.recovery().shrink()) {
            assertThat(survivors.allgather(first.rank)).isEqualTo(left);
            assertThat(survivors.recovery().agree(!gaveUp.contains(first.rank)))
                    .isEqualTo(IntStream.of(left).noneMatch(gaveUp::contains));
            assertThat(survivors.allreduce(1, IntOp.SUM)).isEqualTo(left.length);
        }
    }

    /** Error handlers call this, with the numbers in the job of their rank and of their handle's ranks. */
    void checkCause(MpiException error, int self, int[] members, int[] remotes) {
        handled.add(error);
        if (error.getMessage().contains(StreamSteps.PLANNED_FAILURE)) {
            return;
        }
        if (affected.isEmpty() || !program.fault().explains(error, self, members, remotes, affected)) {
            problems.add(new AssertionError("no fault explains " + error.errorClass() + ": " + error, error));
        }
        markAffected(self);
    }

    private void checkHandled(Throwable thrown, Member first) {
        Stream.of(thrown.getSuppressed()).forEach(suppressed -> checkHandled(suppressed, first));
        if (!(thrown instanceof Fault.Injected) && !handled.contains(thrown)) {
            problems.add(new AssertionError("rank " + first.rank + "'s error handlers never saw " + thrown, thrown));
        }
    }

    void markAffected(int rank) {
        affected.add(rank);
    }

    /** The group of the world, which a rank that is closed can no longer ask for. */
    Group worldOf(Mpi mpi) {
        return worlds.get(mpi);
    }
}
