package io.tutti.internal.runtime.progress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final Events events = new Events();
    private final Progress progress = new Progress(events, CoreShare.OWN);

    /** An engine whose blocks have no timer, unless a test sets a time-out, so that a lost wake-up is a hang. */
    private static final class Events implements Engine {
        private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
        private final Semaphore wakeUps = new Semaphore(0);
        private volatile boolean isArmed;
        volatile boolean hasTimer;

        void add(Runnable event) {
            queue.add(event);
            if (isArmed) {
                wake();
            }
        }

        @Override
        public int poll(int limit) {
            Runnable event = queue.poll();
            if (event != null) {
                event.run();
            }
            return event == null ? 0 : 1;
        }

        @Override
        public void flush() {}

        @Override
        public long arm() {
            isArmed = true;
            return poll(1) > 0 ? 0 : Long.MAX_VALUE;
        }

        @Override
        public void disarm() {
            isArmed = false;
        }

        @Override
        public boolean hasEarlierWork() {
            return false;
        }

        @Override
        public void block(long timeoutNs) {
            try {
                wakeUps.tryAcquire(hasTimer ? timeoutNs : Long.MAX_VALUE, TimeUnit.NANOSECONDS);
                wakeUps.drainPermits();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }

        @Override
        public void wake() {
            wakeUps.release();
        }
    }

    private boolean await(WaitCondition condition, long timeoutNs) {
        progress.enter();
        try {
            return progress.await(condition, timeoutNs);
        } finally {
            progress.exit();
        }
    }

    @Test
    void theWaitingThreadDoesTheWork() {
        AtomicReference<Thread> worker = new AtomicReference<>();
        events.add(() -> worker.set(Thread.currentThread()));

        assertThat(await(() -> worker.get() != null, Progress.FOREVER)).isTrue();
        assertThat(worker).hasValue(Thread.currentThread());
    }

    @Test
    void aWaitEndsAtItsDeadlineOrOnAnInterrupt() {
        events.hasTimer = true;
        assertThat(await(() -> false, 5_000_000)).isFalse();

        Thread.currentThread().interrupt();
        assertThat(await(() -> false, Progress.FOREVER)).isFalse();
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void manyWaitersAllWakeAndNeverOverlap() {
        int[] turn = {0};
        List<CompletableFuture<Void>> waiters = IntStream.range(0, 40)
                .mapToObj(own -> CompletableFuture.runAsync(
                        () -> {
                            await(() -> turn[0] == own, Progress.FOREVER);
                            events.add(() -> turn[0]++);
                        },
                        task -> new Thread(task).start()))
                .toList();

        assertThat(await(() -> turn[0] == waiters.size(), Progress.FOREVER)).isTrue();
        waiters.forEach(CompletableFuture::join);
    }

    /** Each waiter passes a turn on: as an event, as a task, by a plain call, or without the lock. */
    @Test
    void noWakeUpIsLostAmongThreadsThatBlockAtOnce() throws InterruptedException {
        Progress blocking = new Progress(events, CoreShare.THROTTLED);
        AtomicInteger turn = new AtomicInteger();
        Thread[] threads = new Thread[3];
        int turns = 30_000;
        CountDownLatch done = new CountDownLatch(threads.length);
        Arrays.setAll(
                threads,
                first -> new Thread(() -> {
                    for (int own = first; own < turns; own += threads.length) {
                        int wanted = own;
                        blocking.enter();
                        blocking.await(() -> turn.get() == wanted, Progress.FOREVER);
                        turn.addAndGet(own % 4 == 0 ? 1 : 0);
                        blocking.exit();
                        if (own % 4 == 1) {
                            events.add(turn::incrementAndGet);
                        } else if (own % 4 == 2) {
                            blocking.tasks().add(turn::incrementAndGet);
                        } else if (own % 4 == 3) {
                            blocking.wake(threads[turn.incrementAndGet() % threads.length]);
                        }
                    }
                    done.countDown();
                }));

        try (ProgressThread thread = new ProgressThread(blocking, 0)) {
            Stream.of(threads).forEach(Thread::start);
            done.await();
        }
        assertThat(turn).hasValue(turns);
    }

    @Test
    void theProgressThreadPollsWhenNobodyElseDoes() {
        CompletableFuture<String> worker = new CompletableFuture<>();
        events.add(() -> worker.complete(Thread.currentThread().getName()));
        try (ProgressThread thread = new ProgressThread(progress, 7)) {
            assertThat(worker.join()).isEqualTo("tutti-progress-7");
        }
    }

    @Test
    void aFailureOfTheProgressThreadIsActedOnOnceThereIsMemory() {
        Error failure = new NoClassDefFoundError("Missing");
        AtomicInteger attempts = new AtomicInteger();
        CompletableFuture<Throwable> handled = new CompletableFuture<>();
        progress.tasks().supervisor().onBreakdown(breakdown -> {
            if (attempts.incrementAndGet() == 1) {
                throw new OutOfMemoryError();
            }
            handled.complete(breakdown.getCause());
        });
        events.add(() -> {
            throw failure;
        });
        try (ProgressThread thread = new ProgressThread(progress, 0)) {
            assertThat(handled.join()).isSameAs(failure);
        }
    }

    @Test
    void aWaiterThrowsWhileTheHeapIsTooFullForABreakdown() {
        events.hasTimer = true;
        progress.tasks().supervisor().onBreakdown(breakdown -> {
            throw new OutOfMemoryError("still full");
        });
        progress.tasks().add(() -> {
            throw new OutOfMemoryError("full");
        });

        assertThatThrownBy(() -> await(() -> false, Progress.FOREVER)).hasMessage("still full");
    }

    @Test
    void callingBackInIsAnErrorAndNotADeadlock() {
        events.add(progress::enter);

        assertThatThrownBy(() -> await(() -> false, Progress.FOREVER))
                .hasMessageContaining("from an operator or callback");
    }
}
