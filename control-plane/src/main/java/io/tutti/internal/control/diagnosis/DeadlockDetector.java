package io.tutti.internal.control.diagnosis;

import io.tutti.internal.transport.Daemons;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Looks for a deadlock among the ranks that have said that they are stalled. It leaves all others alone. */
public final class DeadlockDetector implements AutoCloseable {
    /** That of a job that is ended for a deadlock. */
    public static final int EXIT_STATUS = 123;

    /** Between the two rounds of a look. What was sent before the first should have been taken by the second. */
    private static final long SETTLE_MILLIS = 250;

    /** A stall can turn into a deadlock with no new one, as when the last other sender closes. */
    private static final long REVIEW_SECONDS = 5;

    private final Set<Integer> stalled = ConcurrentHashMap.newKeySet();
    private final Semaphore news = new Semaphore(0);

    private final StatusCollector status;
    private final Consumer<String> report;
    private final Thread thread = Daemons.named("tutti-deadlocks").newThread(this::watch);
    private boolean isUsed;

    /** @param report hears of each deadlock once */
    public DeadlockDetector(StatusCollector status, Consumer<String> report) {
        this.status = status;
        this.report = report;
    }

    /** What to add to a report that is only a warning, given the name of what would have ended the job. */
    public static String goesOn(String option) {
        return "\n  The job goes on, since another thread might still send. " + option + " would end it.";
    }

    /** The first stall starts the detector's thread. */
    public synchronized void onStall(int rank) {
        stalled.add(rank);
        news.release();
        if (!isUsed) {
            isUsed = true;
            thread.start();
        }
    }

    @Override
    public synchronized void close() {
        isUsed = true;
        thread.interrupt();
    }

    private void watch() {
        Set<Map<Integer, Long>> reported = new HashSet<>();
        try {
            while (true) {
                if (!news.tryAcquire(REVIEW_SECONDS, TimeUnit.SECONDS) && stalled.isEmpty()) {
                    continue;
                }
                news.drainPermits();
                List<Integer> suspects = List.copyOf(stalled);
                stalled.removeAll(suspects);
                Map<Integer, Snapshot> earlier = status.ask(suspects);
                earlier.values().removeIf(snapshot -> !snapshot.isStalled());
                stalled.addAll(earlier.keySet());
                if (Deadlock.among(earlier)
                        .filter(found -> !reported.contains(moment(found, earlier)))
                        .isPresent()) {
                    Thread.sleep(SETTLE_MILLIS);
                    Map<Integer, Snapshot> later = status.askAll();
                    Deadlock.between(earlier, later)
                            .filter(found -> reported.add(moment(found, later)))
                            .ifPresent(found -> report.accept(describe(found, later)));
                }
            }
        } catch (InterruptedException jobOver) {
            // Nothing is left to watch.
        }
    }

    /** Tells one deadlock from the next of the same ranks. */
    private static Map<Integer, Long> moment(Deadlock deadlock, Map<Integer, Snapshot> snapshots) {
        return deadlock.cycle().stream()
                .collect(Collectors.toMap(
                        rank -> rank,
                        rank -> Objects.requireNonNull(snapshots.get(rank)).activity()));
    }

    /** The ranks of the cycle come first, then all that wait for them, for however short a time. */
    private String describe(Deadlock deadlock, Map<Integer, Snapshot> snapshots) {
        Set<Integer> ranks = new LinkedHashSet<>(deadlock.cycle());
        ranks.addAll(Deadlock.among(snapshots).orElse(deadlock).stuck());
        return deadlock.headline() + ", and no message is on its way\n" + status.describe(ranks, snapshots);
    }
}
