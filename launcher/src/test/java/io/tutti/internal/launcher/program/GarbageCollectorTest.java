package io.tutti.internal.launcher.program;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GarbageCollectorTest {

    private static Program java(String... words) {
        return new Program(Program.Kind.GIVEN_JVM, List.of(), List.of(words));
    }

    @ParameterizedTest
    @CsvSource({"0, -XX:+UseSerialGC", "1, -XX:+UseSerialGC", "2, -XX:+UseParallelGC"})
    void suitsTheRanksShareOfTheCores(int cores, String collector) {
        assertThat(GarbageCollector.before(
                        List.of("-Xmx1g"), java("java", "Main", "a@b"), Map.of("PATH", "-XX:+UseZGC"), cores))
                .containsExactly(collector, "-Xmx1g");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseZGC", "-XX:G1HeapRegionSize=4m", "@options", "-XX:Flags=file"})
    void givesWayToTheUsersChoiceWhereverItStands(String option) {
        assertThat(GarbageCollector.before(List.of(option), java("java", "Main"), Map.of(), 1))
                .containsExactly(option);
        assertThat(GarbageCollector.before(List.of(), java("java", option, "Main"), Map.of(), 1))
                .isEmpty();
        assertThat(GarbageCollector.before(
                        List.of(), java("java", "Main"), Map.of("JAVA_TOOL_OPTIONS", "-ea " + option), 1))
                .isEmpty();
    }
}
