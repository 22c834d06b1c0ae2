package io.tutti.internal.launcher.program;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgramTest {
    @ParameterizedTest
    @ValueSource(strings = {"-cp ", "-classpath ", "--class-path ", "--class-path="})
    void movesTheClassPathInEachSpellingButNoArgument(String option) throws IOException {
        String line = "java --add-modules java.sql " + option + "%s Main " + option + "/own.jar";
        Program program = new Program(
                Program.Kind.GIVEN_JVM,
                List.of(),
                List.of(line.formatted("/a.jar:/b.jar").split(" ")));

        Program moved = program.relocated(
                entries -> entries.stream().map(entry -> "/far" + entry).toList());

        assertThat(String.join(" ", moved.words())).isEqualTo(line.formatted("/far/a.jar:/far/b.jar"));
    }
}
