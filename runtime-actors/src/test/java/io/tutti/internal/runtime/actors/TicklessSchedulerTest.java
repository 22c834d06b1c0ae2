package io.tutti.internal.runtime.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.tutti.internal.transport.Daemons;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.pekko.actor.Cancellable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import scala.concurrent.ExecutionContext;

@Timeout(10)
class TicklessSchedulerTest {
    private final TicklessScheduler scheduler = new TicklessScheduler(null, null, Daemons.named("timers"));
    private final ExecutionContext inPlace = ExecutionContext.fromExecutor(Runnable::run);
    private final BlockingQueue<String> fired = new LinkedBlockingQueue<>();

    @AfterEach
    void close() {
        scheduler.close();
    }

    @Test
    void timersFireInOrderUnlessCancelled() throws InterruptedException {
        after(Duration.ofHours(1), "last");
        after(Duration.ZERO, "second");
        after(Duration.ofSeconds(-30), "first");
        Cancellable unwanted = after(Duration.ofSeconds(-60), "cancelled");
        assertThat(unwanted.cancel()).isTrue();
        assertThat(unwanted.isCancelled()).isTrue();
        scheduler.start(null);

        assertThat(fired.take()).isEqualTo("first");
        assertThat(fired.take()).isEqualTo("second");
        after(Duration.ofMillis(1), "third");
        assertThat(fired.take()).isEqualTo("third");
    }

    @Test
    void aPeriodicTimerRepeats() throws InterruptedException {
        scheduler.start(null);
        scheduler.scheduleAtFixedRate(Duration.ZERO, Duration.ofMillis(1), () -> fired.add("again"), inPlace);

        for (int i = 0; i < 3; i++) {
            assertThat(fired.take()).isEqualTo("again");
        }
    }

    @Test
    void closingEndsTheThread() throws InterruptedException {
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        scheduler.start(null);
        scheduler.scheduleOnce(Duration.ZERO, () -> thread.complete(Thread.currentThread()), inPlace);
        thread.join();

        scheduler.close();

        thread.join().join();
        assertThatIllegalStateException().isThrownBy(() -> after(Duration.ZERO, "late"));
    }

    private Cancellable after(Duration delay, String name) {
        return scheduler.scheduleOnce(delay, () -> fired.add(name), inPlace);
    }
}
