package io.tutti.internal.rma;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.internal.control.LocalJob;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.settings.Settings;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccumulateLockTest {

    /** The waiter has the progress lock, as a window's server does, so no poll can bring it the news. */
    @Test
    void aWaiterNamesAHolderThatHasDied(@TempDir Path directory) {
        LocalJob job = new LocalJob(List.of(0, 0), directory);
        Settings settings = new Settings(Map.of(), Map.of());
        CompletableFuture<Rank> joining = CompletableFuture.supplyAsync(
                () -> Rank.join(job.bootstrap(1), settings), task -> new Thread(task).start());
        try (job;
                Rank waiter = Rank.join(job.bootstrap(0), settings);
                Rank holder = joining.join()) {
            ByteBuffer word = ByteBuffer.allocateDirect(Integer.BYTES);
            new AccumulateLock(word, holder).enter();
            waiter.progress().enter();
            try {
                job.kill(1, "the test killed it");

                assertThatThrownBy(new AccumulateLock(word, waiter)::enter)
                        .hasMessage("rank 1 is lost in the middle of an accumulate: the test killed it");
            } finally {
                waiter.progress().exit();
            }
        }
    }
}
