package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Datatype;
import org.junit.jupiter.api.Test;

/** {@code lockAll} takes the lock of a rank on another node when it first accesses that rank. */
class LockAllTest {
    @Test
    void aRemoteLockIsHeldFromItsFirstAccessOn() {
        try (Ranks ranks = Ranks.onNodes(0, 1)) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                try (Window<long[]> window = world.windows().allocate(Datatype.LONG, 1)) {
                    if (world.rank() == 0) {
                        window.lockAll();
                        world.barrier();
                        world.barrier();
                        window.longs().increment(1, 0);
                        world.barrier();
                        world.barrier();
                        window.unlockAll();
                    } else {
                        world.barrier();
                        assertThat(window.tryLockExclusive(0)).isEmpty();
                        window.tryLockExclusive(1).orElseThrow().close();
                        world.barrier();
                        world.barrier();
                        assertThat(window.tryLockExclusive(1)).isEmpty();
                        world.barrier();
                    }
                }
            });
        }
    }

    /** Ranks 0 and 1 each hold their own lock and want the other's, behind the exclusive claims of ranks 2 and 3. */
    @Test
    void twoEpochsDoNotWaitForEachOtherThroughExclusiveClaims() {
        try (Ranks ranks = Ranks.onNodes(0, 1, 0, 2)) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                int rank = world.rank();
                try (Window<long[]> window = world.windows().allocate(Datatype.LONG, 1)) {
                    Epoch epoch = rank < 2 ? window.lockAll() : null;
                    world.barrier();
                    Thread.sleep(rank < 2 ? 200 : 0);
                    try (Epoch held = rank < 2 ? epoch : window.lockExclusive(rank - 2)) {
                        assertThat(window.longs().increment(rank < 2 ? 1 - rank : rank - 2, 0))
                                .isBetween(0L, 1L);
                    }
                }
            });
        }
    }
}
