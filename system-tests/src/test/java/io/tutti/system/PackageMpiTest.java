package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.system.compat.Checks;
import io.tutti.system.compat.Ending;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackageMpiTest extends Jobs {
    @ParameterizedTest
    @CsvSource({"2, --transport ipc", "3, --local-nodes 2"})
    void everyCheckPasses(int ranks, String links) throws Exception {
        assertThat(run("--timeout 80 -n " + ranks + " " + links, Checks.class, "an", "argument")
                        .finish()
                        .cleanOutput())
                .hasSize(ranks)
                .allMatch(line -> line.matches("[1-9]\\d+ checks"));
    }

    @Test
    void abortEndsTheJobWithItsCode() throws Exception {
        assertThat(run("-n 2", Ending.class, "abort").finish().failure(42)).contains("abort with code 42");
    }

    @Test
    void mpjArgumentsComeFirstAndInitStripsThem() throws Exception {
        assertThat(tutti("run -n 2 --mpj-args", JAVA, "-cp", TEST_CLASSES, Ending.class.getName(), "-own")
                        .finish()
                        .cleanOutput())
                .containsExactlyInAnyOrder("0 4 [-own]", "1 4 [-own]");
    }

    @Test
    void aFatalHandlerEndsTheJob() throws Exception {
        assertThat(run("-n 2", Ending.class, "fatal").finish().failure(MPI.ERR_RANK))
                .contains("99");
    }

    @Test
    void theBenchmarkRunsThroughThePackage() throws Exception {
        assertThat(tutti("bench --api mpi --sizes 8 --warmup 0 --seconds 0 --csv")
                        .finish()
                        .cleanOutput())
                .hasSize(11)
                .anyMatch(row -> row.matches("latency,8,[\\d.]+,us,.*"));
    }
}
