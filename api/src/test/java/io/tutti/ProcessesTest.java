package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import io.tutti.op.IntOp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessesTest {
    @TempDir
    Path names;

    @Test
    void jobsFindEachOtherByNameAndWorkAsOne() {
        Map<String, String> settings = Map.of("TUTTI_NAME_DIRECTORY", names.toString());
        try (Ranks servers = new Ranks(settings, 0, 0);
                Ranks clients = new Ranks(settings, 0, 0, 1)) {
            Port[] port = new Port[2];
            servers.run(mpi -> {
                if (mpi.world().rank() == 1) {
                    port[1] = mpi.openPort();
                    port[1].publish("../a service");
                    assertThatThrownBy(() -> mpi.openPort().publish("../a service"))
                            .hasMessageContaining("published already");
                }
            });
            CompletableFuture<Void> serving = CompletableFuture.runAsync(
                    () -> servers.run(mpi -> cooperate(
                            mpi.world().processes().accept(port[mpi.world().rank()], 1), false)),
                    task -> new Thread(task).start());
            clients.run(mpi -> cooperate(
                    mpi.world().processes().connect(mpi.lookUp("../a service").orElseThrow(), 0), true));
            serving.join();

            port[1].close();
            clients.run(mpi -> {
                assertThat(mpi.parent()).isEmpty();
                assertThat(mpi.lookUp("../a service")).isEmpty();
                assertThatThrownBy(() -> mpi.world().processes().connect(port[1].name(), 2))
                        .isInstanceOf(MpiException.class)
                        .hasMessageContaining("refused");
            });
        }
    }

    private static void cooperate(Intercommunicator other, boolean isClient) {
        assertThat(other.remoteSize()).isEqualTo(isClient ? 2 : 3);
        Communicator all = other.merge(isClient);
        assertThat(all.rank()).isEqualTo(other.rank() + (isClient ? 2 : 0));
        assertThat(all.allreduce(all.rank(), IntOp.SUM)).isEqualTo(10);
        int[] data = new int[300_000];
        Arrays.fill(data, all.rank());
        all.broadcast(Buffer.of(data), 4);
        assertThat(Arrays.stream(data).allMatch(value -> value == 4)).isTrue();
        assertThat(all.splitByNode(0).size()).isEqualTo(all.rank() == 4 ? 1 : 2);

        Communicator half = all.split(all.rank() % 2, 0);
        Intercommunicator halves = half.intercommunicator(0, all, 1 - all.rank() % 2, 0);
        assertThat(halves.merge(false).allreduce(1, IntOp.SUM)).isEqualTo(5);
        other.processes().disconnect();
    }

    @Test
    void theRanksOfBothJobsRecoverFromADeathInOne() {
        try (Ranks servers = Ranks.onNodes(0, 0);
                Ranks clients = Ranks.onNodes(0, 0)) {
            CompletableFuture<String> name = new CompletableFuture<>();
            CompletableFuture<Void> serving = CompletableFuture.runAsync(
                    () -> servers.run(mpi -> {
                        Port port = mpi.world().rank() == 0 ? mpi.openPort() : null;
                        if (port != null) {
                            name.complete(port.name());
                        }
                        outlive(mpi.world().processes().accept(port, 0), false);
                    }),
                    task -> new Thread(task).start());
            clients.run(mpi -> {
                Intercommunicator other = mpi.world().processes().connect(name.get(), 0);
                if (mpi.world().rank() == 0) {
                    other.merge(true).recovery().agree(true);
                    clients.kill(0);
                    assertThatThrownBy(other::barrier).hasMessageContaining("the job has ended");
                    mpi.close();
                } else {
                    outlive(other, true);
                }
            });
            serving.join();
        }
    }

    private static void outlive(Intercommunicator other, boolean isClient) {
        Communicator all = other.merge(isClient);
        all.recovery().agree(true);

        assertThatThrownBy(() -> all.receive(Buffer.of(new int[1]), 2, 0)).hasMessageContaining("is lost");
        assertThatThrownBy(all::barrier).hasMessageContaining("is lost");
        assertThat(all.recovery().failed()).isEqualTo(all.group().include(2));
        assertThat(all.recovery().shrink().allreduce(1, IntOp.SUM)).isEqualTo(3);
        assertThat(other.recovery().shrink().size()).isEqualTo(isClient ? 1 : 2);
    }

    public static final class Child {
        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                Communicator family = mpi.parent().orElseThrow().merge(true);
                family.allgather(Integer.parseInt(args[0]) + mpi.world().size());
                family.barrier();
                if (mpi.world().rank() == 0) {
                    family.receive(Buffer.of(new int[1]), 0, 0);
                    Runtime.getRuntime().halt(1);
                }
            }
        }
    }

    @Test
    void aSpawnThatFailsLeavesNoDescendant(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("pid");
        Command lasting = Command.of("sh", "-c", "sleep 60 & echo $! >$0.new; mv $0.new $0; wait", file.toString());
        Command failing = Command.of("sh", "-c", "until [ -e $0 ]; do sleep 0.01; done; exit 3", file.toString());
        try (Ranks parent = Ranks.onNodes(0)) {
            parent.run(mpi -> assertThatThrownBy(() -> mpi.world().processes().spawn(0, lasting, failing))
                    .hasMessageContaining("exited with status 3"));
        }

        // A zombie, which in a container nothing may collect, has no command.
        long sleeper = Long.parseLong(Files.readString(file).strip());
        for (int waits = 0;
                ProcessHandle.of(sleeper).flatMap(it -> it.info().command()).isPresent();
                waits++) {
            assertThat(waits).isLessThan(1000);
            Thread.sleep(10);
        }
    }

    @Test
    void childrenInheritTheClassPathAndTheirEndIsNoticed() {
        try (Ranks parents = Ranks.onNodes(0, 0)) {
            parents.run(mpi -> {
                Processes processes = mpi.world().processes();
                assertThatThrownBy(() -> processes.spawn(0, Command.of("false")))
                        .hasMessageContaining("exited with status 1 before");
                assertThatThrownBy(() -> processes.spawn(0, Command.of("no-such-program")))
                        .hasMessageContaining("no-such-program");
                assertThatThrownBy(() -> Command.of("true").on("-oProxyCommand=x"))
                        .hasMessageContaining("not the name of a host");
                assertThatThrownBy(() -> processes.spawn(0, Command.of("true").on("elsewhere")))
                        .hasMessageContaining("set TUTTI_INTERFACE");

                Communicator family = processes
                        .spawn(1, Command.of(Child.class, "10"), Command.of(Child.class, "20"))
                        .merge(false);
                assertThat(family.allgather(0)).containsExactly(0, 0, 12, 22);
                family.barrier();
                assertThatThrownBy(() -> family.receive(Buffer.of(new int[1]), 3, 0))
                        .hasMessageContaining("has closed");
                mpi.world().barrier();
                if (family.rank() == 0) {
                    family.send(Buffer.of(new int[1]), 2, 0);
                }
                assertThatThrownBy(() -> family.receive(Buffer.of(new int[1]), 2, 0))
                        .hasMessageContaining("is lost");
                assertThatThrownBy(family::barrier).hasMessageContaining("is lost");
                assertThat(family.recovery().shrink().allreduce(1, IntOp.SUM)).isEqualTo(2);
            });
        }
    }
}
