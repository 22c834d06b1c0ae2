package io.tutti.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.launcher.program.Installation;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The JVM ignores a command for a method that has been renamed. */
class CompilerCommandsTest {
    @Test
    void eachMethodThatIsNotInlinedExists() throws Exception {
        List<String> commands;
        try (InputStream file = Installation.class.getResourceAsStream("compiler-commands.txt")) {
            commands = new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("dontinline "))
                    .toList();
        }

        assertThat(commands).isNotEmpty();
        for (String command : commands) {
            String[] words = command.split(" |::");
            assertThat(Class.forName(words[1], false, getClass().getClassLoader())
                            .getDeclaredMethods())
                    .extracting(Method::getName)
                    .as(command)
                    .contains(words[2]);
        }
    }
}
