package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.RequestScope;
import io.tutti.buffer.Buffer;
import io.tutti.op.IntOp;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransportsTest extends Jobs {

    /** Passes small and large messages around a ring, and counts those that arrive intact. */
    public static final class Ring {
        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                Communicator world = mpi.world();
                int previous = (world.rank() + world.size() - 1) % world.size();
                int intact = 0;
                for (int count : new int[] {0, 1, 1000, 500_000}) {
                    long[] received = new long[count];
                    try (RequestScope pending = world.requests()) {
                        pending.send(Buffer.of(dataOf(world.rank(), count)), (world.rank() + 1) % world.size(), 0);
                        pending.receive(Buffer.of(received), previous, 0);
                    }
                    intact += Arrays.equals(received, dataOf(previous, count)) ? 1 : 0;
                }
                System.out.println(world.allreduce(intact, IntOp.SUM));
            }
        }

        private static long[] dataOf(int rank, int count) {
            return new Random(rank).longs(count).toArray();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ring", "ipc --local-nodes 2", "udp"})
    void messagesArriveIntact(String transport) throws Exception {
        assertThat(run("-n 3 --transport " + transport, Ring.class).finish().cleanOutput())
                .containsExactly("12", "12", "12");
    }
}
