package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.system.compat.Ending;
import mpi.MPI;
import org.junit.jupiter.api.Test;

class PackageMpiTest extends Jobs {
    @Test
    void abortEndsTheJobWithItsCode() throws Exception {
        assertThat(run("-n 2", Ending.class, "abort").finish().failure(42)).contains("abort with code 42");
    }

    @Test
    void mpjProgramsGetThreeArgumentsFirstAndMayBeginAgain() throws Exception {
        assertThat(tutti("run -n 2 --mpj-args", JAVA, "-cp", TEST_CLASSES, Ending.class.getName(), "again", "-own")
                        .finish()
                        .cleanOutput())
                .containsExactlyInAnyOrder("refused, 0 5 [again, -own]", "refused, 1 5 [again, -own]");
    }

    @Test
    void aFatalHandlerEndsTheJob() throws Exception {
        assertThat(run("-n 2", Ending.class, "fatal").finish().failure(MPI.ERR_RANK))
                .contains("99");
    }

    @Test
    void callingTheHandlerThatACommunicatorStartsWithEndsTheJob() throws Exception {
        assertThat(run("-n 1", Ending.class, "raise").finish().failure(MPI.ERR_TAG))
                .contains("the program raised error " + MPI.ERR_TAG);
    }

    @Test
    void theBenchmarkRunsThroughThePackage() throws Exception {
        assertThat(tutti("bench --api mpi --sizes 8 --warmup 0 --seconds 0 --csv")
                        .finish()
                        .cleanOutput())
                .hasSize(13)
                .anyMatch(row -> row.matches("latency,8,[\\d.]+,us,.*"));
    }
}
