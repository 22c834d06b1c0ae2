package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.launcher.hosts.Binding;
import io.tutti.internal.launcher.hosts.Processor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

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

    @Test
    void ranksKnowTheirPlaceOnTheirHost() throws Exception {
        environment.put("TUTTI_REMOTE_SHELL", "sh -c 'exec $1' {host}");
        Running job = tutti(
                "run -l -H a,localhost -n 3 --map-by ppr:2:node -iface lo --remote-cache cache sh -c",
                "echo $TUTTI_LOCAL_RANK/$TUTTI_LOCAL_SIZE");
        assertThat(job.finish().cleanOutput()).containsExactlyInAnyOrder("[0] 0/2", "[1] 1/2", "[2] 0/1");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void boundRanksRunWhereTheReportSays() throws Exception {
        Running.Result result = tutti("run -l -n 2 --map-by core --report-bindings sh -c", "taskset -cp $$")
                .finish();
        Binding binding = new Binding(Binding.Level.CORE, Binding.Level.CORE, true);
        for (int rank = 0; rank < 2; rank++) {
            String processors = binding.processorsOf(rank, Processor.allowed()).stream()
                    .map(String::valueOf)
                    .collect(Collectors.joining(","));
            assertThat(result.out()).containsPattern("\\[" + rank + "] .*: " + processors + "\n");
            assertThat(result.err())
                    .containsPattern("rank " + rank + " on .* bound to processors " + processors + "\n");
        }
    }

    @Test
    void mcaParametersAreHonouredOrNamedOnce() throws Exception {
        Running.Result result = tutti(
                        "run -n 2 --mca btl tcp,self --mca btl_tcp_if_include 127.0.0.0/8 -mca pml ob1"
                                + " --mca plm_rsh_agent rsh --mca plm_rsh_args -x sh -c",
                        "echo $TUTTI_INTERFACE $TUTTI_REMOTE_SHELL")
                .finish();
        assertThat(result.out().lines()).containsExactly("127.0.0.0/8 rsh -x", "127.0.0.0/8 rsh -x");
        assertThat(result.err().lines().filter(line -> line.startsWith("tutti")))
                .containsExactly("tutti: warning: these --mca parameters have no effect: btl, pml");
    }

    @Test
    void badChoicesAreNamedAsTheyAreTyped() throws Exception {
        assertThat(tutti("run --bind-to board hostname").finish().failure(2))
                .contains("one of none, core, socket, numa but was 'board'");
        assertThat(tutti("run --map-by ppr:2:l3cache hostname").finish().failure(2))
                .contains("slot, node, core, socket, numa or ppr:N:node")
                .doesNotContain("Exception");
    }

    @Test
    void optionsReachAJavaBehindOtherCommands() throws Exception {
        Running job = tutti(
                "run -n 1 -J -Da=1 -cp",
                TEST_CLASSES,
                "env",
                "B=/java",
                "nice",
                JAVA,
                "-Db=2",
                Property.class.getName());
        assertThat(job.finish().cleanOutput()).containsExactly("1 2");
        Running.Result other = tutti("run -n 1 -cp . env echo java").finish();
        assertThat(other.out()).isEqualTo("java\n");
        assertThat(other.err()).contains("-cp has no effect on env");
    }

    @Test
    void aKilledRankIsToldOfHeapsThatOutgrowTheHost() throws Exception {
        assertThat(run("-n 2 -J -XX:MaxRAMPercentage=60", Killed.class).finish().failure(137))
                .containsOnlyOnce("the heaps of the 2 ranks")
                .contains("-J -Xmx");
        assertThat(run("-n 2 -J -Xmx32m", Killed.class).finish().failure(137)).doesNotContain("heaps");
    }

    public static final class Killed {
        public static void main(String[] args) throws Exception {
            new ProcessBuilder("sh", "-c", "kill -s KILL $PPID").start().waitFor();
        }
    }
}
