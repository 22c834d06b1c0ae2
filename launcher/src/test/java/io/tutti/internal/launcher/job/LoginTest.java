package io.tutti.internal.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.internal.launcher.hosts.Binding;
import io.tutti.internal.launcher.hosts.Host;
import io.tutti.internal.launcher.program.Program;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scripts on this machine stand in for ssh. */
class LoginTest {
    private static final Host HOST = new Host("far", 1);

    @TempDir
    Path directory;

    @Test
    void aHostThatIsNotUpYetIsTriedAgain() throws Exception {
        Login login = logIn("mkdir tried && exit 255; exec sh");
        login.shell().kill();

        assertThat(directory.resolve("tried")).exists();
        assertThat(login.cache()).endsWith("/cache");
    }

    @Test
    void aRefusalOrAMissingCommandIsReportedAtOnce() {
        assertThatThrownBy(() -> logIn("echo Permission denied >&2; exit 255"))
                .hasMessage("cannot start on far: Permission denied");
        assertThatThrownBy(() -> logIn("no-such-ssh")).hasMessageContainingAll("cannot start on far", "no-such-ssh");
    }

    @Test
    void aFileThatCannotBeSentIsNotBlamedOnTheHost() throws Exception {
        assertThat(logIn("exec sh").shell().giveUp(new AccessDeniedException("app.jar")))
                .hasMessageContaining("app.jar");
    }

    private Login logIn(String script) throws Exception {
        String shell = "sh -c 'cd \"%s\"; %s'".formatted(directory, script);
        return Login.to(
                HOST,
                new JobPlan(
                        List.of(HOST),
                        List.of(0),
                        Binding.NONE,
                        Map.of(),
                        Optional.empty(),
                        JobPlan.OnFailure.ABORT,
                        new JobPlan.Access(shell, Program.JAVA, "cache"),
                        new JobPlan.Printing(false, Optional.empty())));
    }
}
