package io.tutti;

import static io.tutti.Checks.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.error.ErrorClass;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Dimensions are chosen by their indices or by flags, and C's flags do not pass for indices. */
@Timeout(30)
class GridFlagsTest {
    private final Logger logger = Logger.getLogger("io.tutti");
    private final List<String> warnings = new CopyOnWriteArrayList<>();

    @BeforeEach
    void listen() {
        logger.setFilter(record -> !warnings.add(record.getMessage()));
    }

    @AfterEach
    void stopListening() {
        logger.setFilter(null);
    }

    @Test
    void periodicIn() {
        Grid box = Grid.of(2, 2, 1);
        assertThat(box.periodicIn(new boolean[] {true, false, true})).isEqualTo(box.periodicIn(2, 0));
        assertThat(box.periodicIn(new boolean[] {true, true, false})).isEqualTo(box.periodicIn(0, 1));
        assertThat(box.periodicIn(1).periodicIn(1)).isEqualTo(box.periodicIn(1));
        assertFails(ErrorClass.DIMS, "[1, 0, 0] names dimension 0 twice", () -> box.periodicIn(1, 0, 0));
        assertFails(ErrorClass.DIMS, "needs 3 flags, not 2", () -> box.periodicIn(new boolean[2]));
        assertThat(warnings).isEmpty();

        assertThat(box.periodicIn(1, 0)).isEqualTo(box.periodicIn(0, 1));
        assertThat(warnings).singleElement().asString().contains("periodicIn(1, 0)", "boolean[]");
    }

    @Test
    void sub() {
        try (Ranks ranks = Ranks.onNodes(0, 0)) {
            ranks.run(mpi -> {
                CartesianCommunicator row = mpi.world().cartesian(Grid.of(1, 2)).orElseThrow();
                assertThat(row.sub(new boolean[] {true, false}).grid()).isEqualTo(Grid.of(1));
                assertThat(row.sub(new boolean[] {false, true}).grid()).isEqualTo(Grid.of(2));
                assertFails(ErrorClass.DIMS, "boolean[]", () -> row.sub(1, 1));
                assertFails(ErrorClass.DIMS, "needs 2 flags, not 3", () -> row.sub(new boolean[3]));
                assertThat(row.sub(1, 0).grid()).isEqualTo(row.grid());
            });
        }
        assertThat(warnings).singleElement().asString().contains("sub(1, 0)", "boolean[]");
    }
}
