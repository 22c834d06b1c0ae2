package io.tutti.internal.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/** One order, under way on all ranks. */
final class ParallelCall {
    private final Set<Integer> running = new TreeSet<>();
    private final Set<Integer> excused = new HashSet<>();
    private final List<Throwable> failures = new ArrayList<>();

    /** How many of the failures came before the job was ended. */
    private int unprovoked = Integer.MAX_VALUE;

    private boolean isHeard = true;

    @SuppressWarnings("FutureReturnValueIgnored") // a callback that cannot fail
    void add(int rank, CompletableFuture<?> outcome) {
        synchronized (this) {
            running.add(rank);
        }
        outcome.whenComplete((none, failure) -> end(rank, failure));
    }

    /** The rank is about to be killed, and what it throws from now on does not count. */
    synchronized void excuse(int rank) {
        excused.add(rank);
    }

    synchronized void end(int rank, @Nullable Throwable failure) {
        if (running.remove(rank) && failure != null && isHeard && !excused.contains(rank)) {
            failures.add(failure);
        }
        notifyAll();
    }

    synchronized List<Integer> running() {
        return List.copyOf(running);
    }

    synchronized boolean hasFailed() {
        return !failures.isEmpty();
    }

    /** Returns false if the time ran out before all ranks had finished or one had failed. */
    boolean awaitVerdict(Duration limit) throws InterruptedException {
        return await(limit, () -> running.isEmpty() || !failures.isEmpty());
    }

    /** Waits for all ranks, and keeps an interrupt for later. */
    boolean awaitAll(Duration limit) {
        long deadlineNs = System.nanoTime() + limit.toNanos();
        boolean wasInterrupted = false;
        try {
            while (true) {
                try {
                    return await(Duration.ofNanos(deadlineNs - System.nanoTime()), running::isEmpty);
                } catch (InterruptedException e) {
                    wasInterrupted = true;
                }
            }
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private synchronized boolean await(Duration limit, BooleanSupplier condition) throws InterruptedException {
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean()) {
            long leftNs = limit.toNanos() - (System.nanoTime() - startNs);
            if (leftNs <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, leftNs);
        }
        return true;
    }

    /** The job is about to be ended, and later failures may stem from that. */
    synchronized void provoke() {
        unprovoked = failures.size();
    }

    /** The ranks are about to be interrupted, and later failures say nothing. */
    synchronized void stopListening() {
        isHeard = false;
    }

    /** Whether the only failures are unmet assumptions. */
    synchronized boolean isOnlyAborted() {
        return failures.stream().allMatch(TestAbortedException.class::isInstance);
    }

    /** The failure to report, with those that other ranks had by themselves among its suppressed exceptions. */
    synchronized Throwable cause() {
        List<Throwable> own = failures.stream()
                .limit(unprovoked)
                .filter(failure -> !Failures.isFollowOn(failure))
                .distinct()
                .sorted(Comparator.comparing(TestAbortedException.class::isInstance))
                .toList();
        if (own.isEmpty()) {
            // A rank that closes while its exception unwinds can fail the others before it has told its own story.
            return failures.stream()
                    .min(Comparator.comparing(Failures::isFollowOn))
                    .orElseThrow();
        }
        own.stream().skip(1).forEach(own.get(0)::addSuppressed);
        return own.get(0);
    }
}
