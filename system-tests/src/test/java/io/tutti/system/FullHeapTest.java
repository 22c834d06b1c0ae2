package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rank 1 fills its heap with what no collection can free. */
class FullHeapTest extends Jobs {

    public static final class Leaking {
        static Object[] chain;

        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                while (mpi.world().rank() == 1) {
                    chain = new Object[] {chain, new long[500]};
                }
                mpi.world().barrier();
            }
        }
    }

    /** Rank 1 frees its heap again, and then waits for rank 0, which has frozen. */
    public static final class Recovering {
        private static final long FULL_NS = 500_000_000;

        static Object[] chain;

        public static void main(String[] args) throws Exception {
            try (Mpi mpi = Mpi.init()) {
                Communicator world = mpi.world();
                world.barrier();
                if (world.rank() == 1) {
                    fillForAWhile();
                }
                world.barrier();
                if (world.rank() == 0) {
                    new ProcessBuilder("sh", "-c", "kill -s STOP $PPID").start().waitFor();
                }
                world.receive(Buffer.empty(), 1 - world.rank(), 0);
            }
        }

        private static void fillForAWhile() {
            LockSupport.parkNanos(1); // linking the call takes memory
            for (int length = 1 << 16; length > 0; length /= 16) {
                try {
                    while (true) {
                        Object[] link = new Object[length];
                        link[0] = chain;
                        chain = link;
                    }
                } catch (OutOfMemoryError full) {
                    // Smaller ones may still fit.
                }
            }
            LockSupport.parkNanos(FULL_NS);
            chain = null;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Serial", "Parallel", "G1"})
    void theErrorIsReportedWithItsLine(String collector) throws Exception {
        environment.put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");

        assertThat(run("-n 2 -J -Xmx32m -J -XX:+Use" + collector + "GC", Leaking.class)
                        .finish()
                        .failure(1))
                .containsPattern("tutti: rank 1 on \\S+ threw java.lang.OutOfMemoryError: .*\n"
                        + "\tat io.tutti.system.FullHeapTest\\$Leaking.main\\(FullHeapTest.java:\\d+\\)");
    }

    /** Only a tick that is under way just as the last memory goes breaks the rank down. Either way the job ends. */
    @Test
    void failureDetectionGoesOnOrTheRankSaysWhyNot() throws Exception {
        assertThat(run("-n 2 -J -Xmx32m --set deadline=2s", Recovering.class)
                        .finish()
                        .failure(1))
                .containsPattern("tutti: (rank 0 on \\S+ is lost: nothing was heard|rank 1 .*OutOfMemoryError)");
    }
}
