package io.tutti.internal.runtime.progress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final Queue<Runnable> events = new ConcurrentLinkedQueue<>();
    private final Progress progress = new Progress(
            new Engine() {
                @Override
                public int poll(int limit) {
                    Runnable event = events.poll();
                    if (event != null) {
                        event.run();
                    }
                    return event == null ? 0 : 1;
                }

                @Override
                public void flush() {}
            },
            true);

    private boolean await(Goal goal, long timeoutNs) {
        progress.enter();
        try {
            return progress.await(goal, timeoutNs);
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

    @Test
    void theStandbyPollsWhenNobodyElseDoes() {
        CompletableFuture<String> worker = new CompletableFuture<>();
        events.add(() -> worker.complete(Thread.currentThread().getName()));
        try (Standby standby = new Standby(progress, 7)) {
            assertThat(worker.join()).isEqualTo("tutti-progress-7");
        }
    }

    @Test
    void callingBackInIsAnErrorAndNotADeadlock() {
        events.add(progress::enter);

        assertThatThrownBy(() -> await(() -> false, Progress.FOREVER))
                .hasMessageContaining("from an operator or callback");
    }
}
