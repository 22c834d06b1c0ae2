package io.tutti.system;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The installed scripts, on machines that lack what GNU and Linux have. The tagged tests need root and BusyBox. */
class LaptopTest extends Jobs {
    private static final String NOT_ON_WINDOWS =
            "tutti: Tutti does not run on Windows; use WSL 2 or a Linux container\n";

    /** The shell and all commands are BusyBox's, but for POSIX's {@code cksum}, which Debian's build lacks. */
    private static final String BUSYBOX = """
            mkdir -p tools
            mount -t tmpfs none tools
            busybox --install -s tools
            ln -sf "$(command -v cksum)" tools
            mount --bind "$(command -v busybox)" "$(readlink -f /bin/sh)"
            PATH=$PWD/tools:$PWD/bin
            """;

    /** Without {@code /proc}, the loader of Linux cannot find Java's own libraries. */
    private static final String WITHOUT_LINUX = """
            dev=$(mktemp -d -p .)
            for device in null random urandom; do touch $dev/$device; mount --bind /dev/$device $dev/$device; done
            mount -o rbind $dev /dev
            mount -t tmpfs none /proc
            unset TUTTI_SHARED_MEMORY_DIRECTORY
            export LD_LIBRARY_PATH=$JAVA_HOME/lib
            [ ! -e /dev/shm ]
            [ ! -e /proc/self ]
            """;

    @BeforeEach
    void install() throws IOException {
        Files.createDirectory(directory.resolve("lib"));
        writeJar("lib/stand-in.jar", "None", launcherClassPath());
        Path bin = Files.createDirectory(directory.resolve("bin"));
        Files.copy(Path.of("..", "bin", "tutti"), bin.resolve("tutti"), COPY_ATTRIBUTES);
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("XDG_CACHE_HOME", directory.resolve("cache").toString());
        environment.put("JAVA_TOOL_OPTIONS", QUICK_START + " -Djava.io.tmpdir=" + sharedMemory);
    }

    private Running isolated(String preparation, String command) throws IOException {
        return start(List.of("unshare", "--mount", "sh", "-ec", preparation + "exec " + command));
    }

    @Test
    @Tag("cluster")
    void jobsRunAndShowTheirStatusWithoutProcAndSharedMemory() throws Exception {
        String laptop = BUSYBOX + WITHOUT_LINUX;
        assertThat(isolated(laptop, "tutti run -n 3 --local-nodes 2 hashtable 100")
                        .finish()
                        .cleanOutput())
                .singleElement()
                .asString()
                .startsWith("hashtable: 100 inserts");

        Running job = isolated(
                laptop, "tutti run -n 2 -cp " + TEST_CLASSES + " '" + CleanUpTest.Waiting.class.getName() + "'");
        List<String> ranks = job.awaitLines(2);
        assertThat(jobDirectories()).hasSize(1);
        assertThat(isolated(laptop, "tutti status").finish().cleanOutput())
                .startsWith("job " + job.process().pid())
                .anyMatch(line -> line.contains("rank 1 "));
        killAndAwait(job, ranks);
    }

    @Test
    @Tag("cluster")
    void busyBoxEndsTheDescendantsAndOrphansOfAKilledLauncher() throws Exception {
        Running job = isolated(
                BUSYBOX,
                "tutti run -n 1 sh -c 'echo $$; (sleep 300 & echo $!); env -i /bin/sleep 300 & echo $!; wait'");
        killAndAwait(job, job.awaitLines(3));
    }

    private void killAndAwait(Running job, List<String> pids) throws Exception {
        job.process().toHandle().destroyForcibly();
        job.await("its processes to end", () -> pids.stream().allMatch(CleanUpTest::isGone));
        job.await("its files to go", () -> jobDirectories().isEmpty());
    }

    @Test
    void windowsGetsOneMessage() throws Exception {
        environment.put("OS", "Windows_NT");
        assertThat(start(List.of("bin/tutti", "run", "hello")).finish().failure(2))
                .isEqualTo(NOT_ON_WINDOWS);

        environment.put("JAVA_TOOL_OPTIONS", QUICK_START + " -Dos.name=Windows11");
        assertThat(tutti("run -n 2 hello").finish().failure(2)).isEqualTo(NOT_ON_WINDOWS);
    }
}
