package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The flags that users bring from other MPIs. */
class FlagsTest extends Jobs {
    public static final class Property {
        public static void main(String[] args) {
            System.out.print(System.getProperty("a") + " " + System.getProperty("b"));
        }
    }

    @Test
    void programsShareAJobEachWithItsOwnEnvironmentAndDirectory() throws Exception {
        Files.createDirectory(directory.resolve("sub"));
        String script = "echo $TUTTI_SIZE $A $B $C $(ls -d su? 2>/dev/null) $TUTTI_TRACE";
        environment.put("TUTTI_TRACE", "out");
        Path trace = directory.toRealPath().resolve("out");
        Running job = tutti(
                "run -l --oversubscribe --bind-to none -H localhost:2 -genv A -n -x B=b=c -np 2 -env C 1 sh -c",
                script,
                ":",
                "-wdir",
                "sub",
                "sh",
                "-c",
                script);
        assertThat(job.finish().cleanOutput())
                .containsExactlyInAnyOrder(
                        "[0] 3 -n b=c 1 sub " + trace, "[1] 3 -n b=c 1 sub " + trace, "[2] 3 -n b=c " + trace);
    }

    @Test
    void ranksHaveTheirOwnJvmOptionsAndFiles() throws Exception {
        assertThat(run("-ppn 2 -J -Da=%r --jvm-option 1:-Db=x --output-filename logs", Property.class)
                        .finish()
                        .cleanOutput())
                .isEmpty();
        assertThat(directory.resolve("logs/rank.0.out")).hasContent("0 null");
        assertThat(directory.resolve("logs/rank.1.out")).hasContent("1 x");
    }

    @Test
    void oneRankWaitsForADebugger() throws Exception {
        Running job = run("-n 2 -l --debug 1:0", Property.class);
        assertThat(job.awaitLines(2))
                .anyMatch(line -> line.startsWith("[1] Listening for transport"))
                .contains("[0] null null");
        job.process().toHandle().destroy();
        job.finish().failure(143);
    }

    @Test
    void anAgentNeedsOnlyAShellAndNoCopyOfTheSettingsFile() throws Exception {
        Files.writeString(directory.resolve("job.conf"), "deadline = 7m");
        environment.put("TUTTI_REMOTE_SHELL", "sh -c 'rm -f job.conf; exec env HOST=$0 $1' {host}");
        environment.put("HOST", "here");
        Running job = tutti(
                        "run -H a,b,localhost -iface lo --remote-cache cache --settings job.conf sh -c",
                        "echo $HOST $TUTTI_DEADLINE$TUTTI_SETTINGS_FILE $(cat) \"$0\"",
                        "'$x'  \"")
                .type("typed");

        assertThat(job.finish().cleanOutput())
                .containsExactlyInAnyOrder("a 7m typed '$x'  \"", "b 7m '$x'  \"", "here 7m '$x'  \"");
    }
}
