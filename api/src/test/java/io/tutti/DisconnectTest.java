package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import io.tutti.op.IntOp;
import io.tutti.random.JvmResources;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a job keeps of the jobs that it has met. */
class DisconnectTest {
    /** Idle links are looked for twenty times in a deadline. */
    private static final Map<String, String> SETTINGS = Map.of("TUTTI_DEADLINE", "4s");

    private final Ranks servers = new Ranks(SETTINGS, 0, 0);
    private final Port[] ports = new Port[2];

    @BeforeEach
    void openPort() {
        servers.run(mpi -> ports[mpi.world().rank()] = mpi.openPort());
    }

    @AfterEach
    void closeServers() {
        servers.close();
    }

    /** Runs a program on both jobs, and tells it whether it is on the client's side. */
    private void meet(Ranks serving, Ranks clients, BiConsumer<Intercommunicator, Boolean> program) {
        CompletableFuture<Void> served = CompletableFuture.runAsync(
                () -> serving.run(mpi -> program.accept(mpi.world().processes().accept(ports[0], 0), false)),
                task -> new Thread(task).start());
        clients.run(mpi -> program.accept(mpi.world().processes().connect(ports[0].name(), 0), true));
        served.join();
    }

    private static void work(Intercommunicator other, boolean isClient) {
        try (Communicator all = other.merge(isClient)) {
            int[] data = new int[100_000];
            Arrays.fill(data, all.rank() + 1);
            all.allreduce(Buffer.of(data.clone()), Buffer.of(data), IntOp.SUM);
            assertThat(Arrays.stream(data).distinct()).containsExactly(10);
        }
    }

    private static void workAndDisconnect(Intercommunicator other, boolean isClient) {
        work(other, isClient);
        other.processes().disconnect();
    }

    private void meetJobThatEnds(boolean dies) {
        try (Ranks clients = new Ranks(SETTINGS, 0, 0)) {
            meet(servers, clients, (other, isClient) -> {
                work(other, isClient);
                other.close();
            });
            if (dies) {
                clients.kill(0);
                clients.kill(1);
            }
        }
    }

    @Test
    void guestsThatCloseDieOrDisconnectLeaveNothing() {
        try (Ranks staying = new Ranks(SETTINGS, 0, 0)) {
            // Each rank keeps one driver and one listener for all its guests, which a failed call opens too.
            for (Ranks job : new Ranks[] {servers, staying}) {
                job.run(mpi -> assertThatThrownBy(() -> mpi.world().processes().connect("", 0))
                        .isInstanceOf(MpiException.class));
            }
            JvmResources before = JvmResources.now();
            meetJobThatEnds(false);
            meetJobThatEnds(true);
            meet(servers, staying, DisconnectTest::workAndDisconnect);
            before.awaitReturn("three guest jobs");
        }
    }

    @Test
    void jobsMeetAgainAfterTheyHaveDisconnected() {
        try (Ranks clients = new Ranks(SETTINGS, 0, 0)) {
            for (int round = 0; round < 12; round++) {
                meet(servers, clients, DisconnectTest::workAndDisconnect);
            }
            meet(servers, clients, (other, isClient) -> {
                if (!isClient) {
                    assertThatThrownBy(() -> other.receive(Buffer.of(new int[1]), 0, 0))
                            .hasMessageContaining("has closed");
                } else {
                    other.context.instance().rank().close();
                }
            });
        }
    }

    @Test
    void anotherCommunicatorKeepsJobsConnected() {
        try (Ranks clients = new Ranks(SETTINGS, 0, 0)) {
            meet(servers, clients, (other, isClient) -> {
                Intercommunicator copy = other.duplicate();
                other.processes().disconnect();
                work(copy, isClient);
                if (isClient) {
                    copy.context.instance().rank().close();
                } else {
                    assertThatThrownBy(() -> copy.receive(Buffer.of(new int[1]), 0, 0))
                            .hasMessageContaining("has closed");
                }
            });
        }
    }

    @Test
    @Timeout(60)
    void noCloseWaitsForAJobThatHasDisconnected() {
        Map<String, String> patient = Map.of("TUTTI_DEADLINE", "10m");
        for (int round = 0; round < 4; round++) {
            try (Ranks serving = new Ranks(patient, 0, 0);
                    Ranks clients = new Ranks(patient, 0, 0)) {
                meet(serving, clients, (other, isClient) -> {
                    workAndDisconnect(other, isClient);
                    other.context.instance().rank().close();
                });
            }
        }
    }
}
