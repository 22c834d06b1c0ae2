package io.tutti.internal.runtime.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.runtime.bootstrap.JobListener;
import io.tutti.internal.runtime.bootstrap.News;
import java.io.IOException;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LifelinesTest implements JobListener {
    private final CompletableFuture<String> heard = new CompletableFuture<>();

    @Test
    void aRankThatClosesOnAnInterruptedThreadHasNotFailed() throws Exception {
        try (Lifelines watcher = open(this);
                Lifelines leaver = open(new News())) {
            watcher.watch(7, leaver.card());
            Thread.currentThread().interrupt();
            leaver.leave();

            assertThat(Thread.interrupted()).isTrue();
            assertThat(heard.get()).isEqualTo("7 left");
        }
    }

    private static Lifelines open(JobListener listener) throws IOException {
        return new Lifelines(new Network("", 0, 0), InetAddress.getLoopbackAddress(), listener);
    }

    @Override
    public void onLeft(int rank) {
        heard.complete(rank + " left");
    }

    @Override
    public void onFailed(int rank, String cause) {
        heard.complete(rank + " failed");
    }

    @Override
    public void onJobFailed(String cause) {
        heard.complete(cause);
    }
}
