package io.tutti.internal.api.trace;

import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.progress.Sleeper;
import io.tutti.internal.runtime.progress.WaitDependency;
import io.tutti.internal.tracing.format.RankStatus.Need;
import io.tutti.internal.tracing.format.RankStatus.Wait;
import io.tutti.internal.tracing.record.Recorder;
import io.tutti.internal.transport.Daemons;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Notes at intervals that the rank is alive, and whom its threads wait for. A call's events name its partners only when
 * it ends, and a rank that is killed cannot say when. It has a thread of its own, so that calls do nothing for it.
 */
final class StatusSampler {
    private static final Duration INTERVAL = Duration.ofMillis(100);

    /** How long to try for the progress lock. A launcher soon kills a rank that it has asked to exit. */
    private static final Duration PATIENCE = Duration.ofMillis(50);

    /** A wait that has ended may have failed, as when its partner died, and then its events name nobody either. */
    private static final int PAST_WAITS_KEPT = 16;

    private final Progress progress;
    private final Recorder recorder;
    private final Thread thread = Daemons.named("tutti-trace-status").newThread(this::run);

    // Guarded by this.
    private final Deque<Wait> past = new ArrayDeque<>();
    private final Map<Long, Wait> currentByLocation = new HashMap<>();

    private record Sample(long nanoTime, Duration waited, List<WaitDependency> dependencies) {}

    StatusSampler(Progress progress, Recorder recorder) {
        this.progress = progress;
        this.recorder = recorder;
    }

    void start() {
        thread.start();
    }

    /** Lets the thread see that the recording has stopped, and end. */
    void wake() {
        LockSupport.unpark(thread);
    }

    private void run() {
        while (!recorder.isStopped()) {
            sample();
            // An application that interrupts all its threads must not set this one spinning.
            Thread.interrupted();
            LockSupport.parkNanos(this, INTERVAL.toNanos());
        }
    }

    synchronized void sample() {
        progress.inspect(StatusSampler::samplesOf, PATIENCE).ifPresent(this::update);
        recorder.noteAlive(Stream.concat(past.stream(), currentByLocation.values().stream())
                .toList());
    }

    synchronized boolean sawWaits() {
        return !currentByLocation.isEmpty();
    }

    /** It runs under the progress lock, so each time lies within its thread's call. */
    private static Map<Thread, Sample> samplesOf(List<Sleeper> sleepers) {
        Map<Thread, Sample> samples = new HashMap<>();
        for (Sleeper sleeper : sleepers) {
            List<WaitDependency> dependencies = WaitDependency.ofAll(Stream.of(sleeper.condition()));
            if (!dependencies.isEmpty()) {
                samples.put(sleeper.thread(), new Sample(System.nanoTime(), sleeper.waited(), dependencies));
            }
        }
        return samples;
    }

    private void update(Map<Thread, Sample> samples) {
        List<Wait> before = List.copyOf(currentByLocation.values());
        currentByLocation.clear();
        samples.forEach((waiter, sample) -> recorder.locationOf(waiter)
                .ifPresent(location -> currentByLocation.put(location, waitOf(location, sample))));
        for (Wait wait : before) {
            Wait now = currentByLocation.get(wait.location());
            boolean hasEnded = now == null || now.since() > wait.seen();
            if (hasEnded && wait.seen() - wait.since() >= INTERVAL.toNanos()) {
                past.add(wait);
            }
        }
        while (past.size() > PAST_WAITS_KEPT) {
            past.removeFirst();
        }
    }

    private Wait waitOf(long location, Sample sample) {
        long seen = recorder.timeOf(sample.nanoTime);
        List<Need> needs = sample.dependencies.stream()
                .map(StatusSampler::needOf)
                .distinct()
                .toList();
        return new Wait(location, seen - sample.waited.toNanos(), seen, needs);
    }

    private static Need needOf(WaitDependency dependency) {
        BitSet ranks = new BitSet();
        dependency.helpers().stream().filter(peer -> peer >= 0).forEach(ranks::set);
        return new Need(dependency.isMessage() ? "" : dependency.action() + " " + dependency.context(), ranks);
    }
}
