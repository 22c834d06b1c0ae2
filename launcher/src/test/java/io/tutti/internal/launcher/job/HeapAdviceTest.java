package io.tutti.internal.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.launcher.program.Program;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeapAdviceTest {
    @ParameterizedTest
    @CsvSource({
        "4, -ea, 0",
        "5, -ea, 10240",
        "8, -Xmx1g, 0",
        "2, -Xmx1g -Xmx5G, 10240",
        "2, -XX:MaxRAMPercentage=75, 12288"
    })
    void heapsThatOutgrowTheHostAreNamed(int ranks, String options, int mebibytes) {
        Program program = new Program(Program.Kind.OWN_JVM, List.of(), List.of("Main"));
        RankCommand rank = new RankCommand(program, List.of(options.split(" ")), Map.of(), "");

        Optional<String> advice = HeapAdvice.of("h", 8L << 30, Collections.nCopies(ranks, rank));

        assertThat(advice.isPresent()).isEqualTo(mebibytes > 0);
        advice.ifPresent(text -> assertThat(text).contains(mebibytes + " MiB together", "has 8192 MiB", "-J -Xmx"));
    }
}
