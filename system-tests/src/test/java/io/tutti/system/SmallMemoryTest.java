package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.MpiException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs in the 64 MiB of shared memory that a container has by default. Mounting that takes root. */
@Tag("cluster")
class SmallMemoryTest extends Jobs {
    @BeforeEach
    void mountSmallMemory() {
        String script = "mount -t tmpfs -o size=64m shm \"$TUTTI_SHARED_MEMORY_DIRECTORY\"; exec \"$@\"";
        launcherPrefix = List.of("unshare", "--mount", "sh", "-ec", script, "-");
    }

    public static final class Filler {
        public static void main(String[] args) throws IOException {
            try (Mpi mpi = Mpi.init()) {
                Communicator world = mpi.world();
                world.barrier();
                if (world.rank() == 0) {
                    Path file = Path.of(System.getenv("TUTTI_SHARED_MEMORY_DIRECTORY"), "other");
                    Files.write(file, new byte[(int) file.getParent().toFile().getUsableSpace()]);
                }
                world.barrier();
                Steady.exchange(world, 0);
            } catch (MpiException e) {
                System.out.println(e.errorClass() + " " + e.getMessage());
            }
        }
    }

    public static final class Windows {
        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                Communicator world = mpi.world();
                File memory = new File(System.getenv("TUTTI_SHARED_MEMORY_DIRECTORY"));
                for (int i = 0; i < 20; i++) {
                    world.windows().allocate(Datatype.BYTE, 1 << 20).close();
                }
                world.barrier();
                System.out.println("more than 50 MiB are free: " + (memory.getUsableSpace() > 50 << 20));
                world.barrier();
                Steady.exchange(world, 0);
            }
        }
    }

    /** Each rank sends before it receives, which ends only if the sends are eager. */
    public static final class HeadToHead {
        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                Communicator world = mpi.world();
                Buffer<byte[]> data = Buffer.of(new byte[16 * 1024]);
                for (int other : new int[] {world.rank() ^ 1, world.size() - 1 - world.rank()}) {
                    world.send(data, other, 0);
                    world.receive(data, other, 0);
                }
                System.out.println("ended");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--transport ring", "--transport ipc", "--transport udp"})
    void aLinkThatFindsNoMemorySaysSo(String options) throws Exception {
        Running.Result result = run("-n 2 " + options, Filler.class).finish();

        assertThat(result.out() + result.err())
                .contains("too little shared memory")
                .doesNotContain("InternalError", "SIGBUS");
    }

    @Test
    void aClosedWindowGivesItsMemoryBackAtOnce() throws Exception {
        assertThat(run("-n 2", Windows.class).finish().cleanOutput()).containsOnly("more than 50 MiB are free: true");
    }

    @Test
    void theEagerLimitHolds() throws Exception {
        assertThat(run("-n 8 --local-nodes 2 --timeout 60", HeadToHead.class)
                        .finish()
                        .cleanOutput())
                .hasSize(8);
    }
}
