package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What Tutti does to a JVM that embeds it, and the JVM to Tutti. Standard error counts as output. */
class HostTest {
    private static final String OPENS = "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED";

    @TempDir
    Path directory;

    @Test
    void aMissingFlagIsNamed() throws Exception {
        assertThat(run("withoutAccess"))
                .hasSize(3)
                .containsOnly("Tutti needs this JVM flag: --add-opens java.base/jdk.internal.misc=ALL-UNNAMED");
    }

    @Test
    void aRankThatLacksALibraryCleansUpAndTellsTheOthers() throws Exception {
        assertThat(run("withARankThatLacksPekko", OPENS))
                .satisfiesExactly(
                        other -> assertThat(other).contains("rank 1", "NoClassDefFoundError: org/apache/pekko"),
                        itself -> assertThat(itself).contains("NoClassDefFoundError: org/apache/pekko"),
                        threads -> assertThat(threads).isEqualTo("threads: []"));
        assertThat(directory.resolve("tutti-memory")).isEmptyDirectory();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aHundredJobsLeaveNothingBehind() throws Exception {
        assertThat(run("withAClassLoaderForTheJob", OPENS, "-XX:SoftRefLRUPolicyMSPerMB=0"))
                .containsExactly("jobs: 100", "left: []", "windows: []", "class loader collected: true");
    }

    @Test
    void blockingCallsWorkOnMoreVirtualThreadsThanCarriers() throws Exception {
        assumeTrue(Runtime.version().feature() >= 21, "virtual threads need Java 21");
        assertThat(run(
                        "onVirtualThreads",
                        OPENS,
                        "-Djdk.virtualThreadScheduler.parallelism=1",
                        "-Djdk.virtualThreadScheduler.maxPoolSize=1"))
                .containsExactly("[6, 6, 6, 6]", "[6, 6, 6, 6]", "[499]");
    }

    @Test
    void theHostsOwnPekkoAndAeronAreLeftAloneAndIgnored() throws Exception {
        Path configuration = Files.writeString(
                directory.resolve("application.conf"),
                "pekko { log-config-on-start = on, actor.default-dispatcher.executor = thread-pool-executor }");
        List<String> output = run(
                "withItsOwnLibraries",
                OPENS,
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-Dconfig.file=" + configuration,
                "-Dpekko.loglevel=WARNING",
                "-Dpekko.actor.serialize-messages=on",
                "-Dpekko.jvm-shutdown-hooks=on",
                "-Daeron.dir=" + directory.resolve("aeron"),
                "-Daeron.print.configuration=true",
                "-Daeron.threading.mode=SHARED",
                "-Daeron.counters.buffer.length=1m",
                "-Daeron.ipc.term.buffer.length=64k",
                "-Daeron.ipc.mtu.length=4096",
                "-Daeron.file.page.size=2m",
                "-Daeron.publication.term.window.length=1408",
                "-Daeron.ipc.publication.term.window.length=4096",
                "-Daeron.driver.stream.session.limit=1",
                "-Daeron.receiver.wildcard.port.range=1 1");
        assertThat(output.subList(Math.max(0, output.indexOf("joining")), output.size()))
                .containsExactly(
                        "joining",
                        "[1, 1]",
                        "[1, 1]",
                        "set-up unchanged: true",
                        "actors: thread-pool-executor, running: true",
                        "aeron: 4096, running: true");
    }

    private List<String> run(String program, String... flags) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dtutti.shared-memory-directory=" + Files.createDirectory(directory.resolve("tutti-memory")),
                "-cp",
                System.getProperty("java.class.path")));
        if (Runtime.version().feature() >= 23) {
            command.add("--sun-misc-unsafe-memory-access=allow");
        }
        command.addAll(List.of(flags));
        command.addAll(List.of(Hosts.class.getName(), program));
        Path output = directory.resolve("output");
        Process host = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(host.waitFor(100, TimeUnit.SECONDS))
                    .as("the host has exited, after %s", Files.readString(output))
                    .isTrue();
            return Files.readAllLines(output);
        } finally {
            host.destroyForcibly();
        }
    }
}
