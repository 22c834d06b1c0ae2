package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.op.IntOp;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The forms of accept that do not wait for ever. Rank 1 has the port. */
class AcceptTest {
    private final Ranks servers = Ranks.onNodes(0, 0);
    private Port port;

    @BeforeEach
    void openPort() {
        servers.run(mpi -> {
            if (mpi.world().rank() == 1) {
                port = mpi.openPort();
            }
        });
    }

    @AfterEach
    void closeServers() {
        servers.close();
    }

    private CompletableFuture<?> startClient() {
        return Embedded.start(() -> {
            try (Ranks client = Ranks.onNodes(0)) {
                client.run(mpi -> work(mpi.world().processes().connect(port.name(), 0), true));
            }
            return this;
        });
    }

    private static void work(Intercommunicator other, boolean isClient) {
        assertThat(other.merge(isClient).allreduce(1, IntOp.SUM)).isEqualTo(3);
    }

    @Test
    void allRanksGetNothingWhenTheRootsTimeIsUpAndThePortGoesOn() {
        servers.run(mpi -> {
            Processes processes = mpi.world().processes();
            Duration own = mpi.world().rank() == 1 ? Duration.ofMillis(50) : Duration.ofDays(1);
            assertThat(processes.accept(port, 1, own)).isEmpty();
            assertThat(processes.accept(port, 1, Duration.ZERO)).isEmpty();
            assertThatThrownBy(() -> processes.accept(port, 1, null)).hasMessageContaining("the timeout is null");
        });
        CompletableFuture<?> client = startClient();
        servers.run(mpi -> {
            Optional<Intercommunicator> other = Optional.empty();
            while (other.isEmpty()) {
                other = mpi.world().processes().accept(port, 1, Duration.ZERO);
            }
            work(other.get(), false);
        });
        client.join();
    }

    @Test
    void aStartedAcceptLeavesTheCommunicatorFree() {
        CompletableFuture<Void> hasWorked = new CompletableFuture<>();
        CompletableFuture<?> client = hasWorked.thenCompose(nothing -> startClient());
        servers.run(mpi -> {
            ValueRequest<Intercommunicator> accept = mpi.world().processes().startAccept(port, 1);
            assertThat(accept.isDone()).isFalse();
            assertThat(mpi.world().allreduce(1, IntOp.SUM)).isEqualTo(2);
            hasWorked.complete(null);
            work(Flows.await(accept.valueStage()), false);
        });
        client.join();
    }

    @Test
    void theRootEndsAStartedAcceptOnAllRanks() {
        servers.run(mpi -> {
            ValueRequest<Intercommunicator> cancelled = mpi.world().processes().startAccept(port, 1);
            if (mpi.world().rank() == 1) {
                cancelled.cancel();
            }
            assertThat(cancelled.await().isCancelled()).isTrue();

            ValueRequest<Intercommunicator> failed = mpi.world().processes().startAccept(port, 1);
            if (mpi.world().rank() == 1) {
                port.close();
            }
            assertThatThrownBy(failed::get).hasMessageContainingAll("startAccept", "the port is closed");
        });
    }

    @Test
    void closingTheRankFailsAStartedAccept() {
        servers.run(mpi -> {
            ValueRequest<Intercommunicator> accept = mpi.world().processes().startAccept(port, 1);
            mpi.close();
            assertThatThrownBy(accept::get).hasMessageContaining("closed");
        });
    }
}
