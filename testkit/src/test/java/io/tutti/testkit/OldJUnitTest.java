package io.tutti.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.launcher.program.Program;
import java.io.File;
import org.junit.jupiter.api.Test;

class OldJUnitTest {
    /** Only the old JUnit runs it, since Surefire passes over nested classes. */
    static class Subject {
        @MpiTest
        void runs() {}
    }

    @Test
    void isToldWhichVersionItTakes() throws Exception {
        Process junit = new ProcessBuilder(
                        Program.JAVA,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        String.join(
                                File.pathSeparator,
                                "target/dependency/old-junit.jar",
                                "target/classes",
                                "target/test-classes"),
                        "org.junit.platform.console.ConsoleLauncher",
                        "execute",
                        "--select-class=" + Subject.class.getName())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(junit.getInputStream().readAllBytes(), UTF_8))
                .contains("@MpiTest needs JUnit Jupiter 5.12 or later, but the class path has ")
                .doesNotContain("NoClassDefFoundError");
        assertThat(junit.waitFor()).isEqualTo(1);
    }
}
