package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.Command;
import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.op.IntOp;
import io.tutti.testkit.MpiTest;
import io.tutti.testkit.RankControl;
import org.junit.jupiter.api.Tag;

/** A spawned process outlives one of its parents. */
@Tag("cluster")
class OrphansTest {

    @MpiTest(ranks = 2)
    void aChildRecoversWithTheParentThatIsLeft(Communicator world, RankControl control) {
        Communicator family =
                world.processes().spawn(0, Command.of(Child.class)).merge(false);
        family.recovery().agree(true);
        if (world.rank() == 1) {
            control.kill(1);
        }

        recover(family);
    }

    private static void recover(Communicator family) {
        assertThatThrownBy(family::barrier).hasMessageContaining("is lost");
        Communicator rest = family.recovery().shrink();
        assertThat(family.recovery().failed()).isEqualTo(family.group().include(1));
        assertThat(rest.allreduce(1, IntOp.SUM)).isEqualTo(2);
    }

    public static final class Child {
        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                Communicator family = mpi.parent().orElseThrow().merge(true);
                family.recovery().agree(true);
                recover(family);
            }
        }
    }
}
