package io.tutti.internal.testkit;

import io.tutti.internal.control.diagnosis.Deadlock;
import io.tutti.internal.control.diagnosis.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Says what each rank is doing when a test has run out of time. */
final class Diagnosis {
    private static final long ANSWER_SECONDS = 3;

    private final Map<Integer, Snapshot> snapshots = new TreeMap<>();
    private final List<Throwable> stacks = new ArrayList<>();

    void add(int rank, String state) {
        snapshots.put(rank, Snapshot.saying(state));
    }

    /** Adds a rank that is still in the test. */
    void add(int rank, CompletableFuture<Snapshot> snapshot, CompletableFuture<StackTraceElement[]> stack) {
        snapshots.put(rank, await(snapshot, Snapshot.saying("does not answer")));
        stacks.add(new Failures.Note("the stack of rank " + rank, await(stack, new StackTraceElement[0])));
    }

    private static <T> T await(CompletableFuture<T> answer, T silence) {
        return answer.exceptionally(gone -> silence)
                .completeOnTimeout(silence, ANSWER_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    TimeoutException after(String headline) {
        StringBuilder text = new StringBuilder(headline);
        Deadlock.among(snapshots).ifPresent(deadlock -> text.append("; ").append(deadlock.headline()));
        snapshots.forEach((rank, snapshot) -> text.append('\n').append(snapshot.describe("rank " + rank)));
        TimeoutException timeout = new TimeoutException(text.toString());
        stacks.forEach(timeout::addSuppressed);
        return timeout;
    }
}
