package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The bundled programs, from the command line. {@link SampleCases} checks what the samples compute. */
class SamplesTest extends Jobs {

    @Test
    void theRingsTokenComesHome() throws Exception {
        assertThat(tutti("run -n 2 ring").finish().cleanOutput())
                .containsExactly("the token made 20 hops in 10 laps of 2 ranks");
    }

    @Test
    void benchMeasuresEveryCaseAtEverySize() throws Exception {
        List<String> rows = tutti("bench --csv --sizes 8,1KiB --buffers direct --warmup 0 --seconds 0.01")
                .finish()
                .cleanOutput();

        assertThat(rows.get(0)).isEqualTo("case,bytes,value,unit,allocated");
        assertThat(rows.subList(1, rows.size()))
                .allMatch(row -> Double.parseDouble(row.split(",")[2]) > 0)
                .map(row -> row.replaceAll(",[\\d.]+,([^\\d,]+),[\\d.]+$", " $1"))
                .contains("latency,8 us", "latency,1024 us", "rate,8 msg/s", "bandwidth,1024 MB/s", "barrier,0 us")
                .contains(
                        "bcast,8 us", "reduce,1024 us", "allreduce,8 us", "put,1024 us", "get,1024 us", "fetchadd,0 us")
                .doesNotHaveDuplicates();
    }
}
