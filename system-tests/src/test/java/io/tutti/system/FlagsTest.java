package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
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
        String script = "echo $TUTTI_SIZE $A $B $C $(ls -d su? 2>/dev/null)";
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
                .containsExactlyInAnyOrder("[0] 3 -n b=c 1 sub", "[1] 3 -n b=c 1 sub", "[2] 3 -n b=c");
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
    void anAgentNeedsOnlyAShell() throws Exception {
        environment.put("TUTTI_REMOTE_SHELL", "env HOST={host}");
        Running job = tutti("run -H a,b -iface lo --remote-cache cache sh -c", "echo $HOST $(cat) \"$0\"", "'$x'  \"")
                .type("typed");
        assertThat(job.finish().cleanOutput()).containsExactlyInAnyOrder("a typed '$x'  \"", "b '$x'  \"");
    }
}
