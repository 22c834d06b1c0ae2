package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Jobs that Tutti's launcher does not start, or starts within an allocation. */
class OtherLaunchersTest extends Cluster {
    private static final String FLAGS = "-XX:TieredStopAtLevel=1 -XX:-UsePerfData"
            + " -Dsun.misc.unsafe.memory.access=allow"
            + " --add-opens=java.base/jdk.internal.misc=ALL-UNNAMED --add-opens=java.base/java.io=ALL-UNNAMED";

    @BeforeEach
    void createTwoHosts() throws Exception {
        createHosts(2);
    }

    @Test
    void mpiexecOfMpich() throws Exception {
        for (String mode : List.of("", " -pmi-port")) {
            assertThat(start(census(0, "mpiexec.hydra -hosts 127.0.0.1 -localhost 127.0.0.1 -n 2" + mode))
                            .finish()
                            .cleanOutput())
                    .containsExactlyInAnyOrder("0/2 on host0 with 2 ok", "1/2 on host0 with 2 ok");
        }
        assertNoSharedMemoryOn(0);
    }

    @Test
    void podsOfAnIndexedJobMeetAndMissRankZero() throws Exception {
        String pod = "env TUTTI_RENDEZVOUS=" + address(0) + ":7077 TUTTI_SECRET=s TUTTI_SIZE=2 JOB_COMPLETION_INDEX=";
        Running second = start(census(1, pod + 1));
        assertThat(start(census(0, pod + 0)).finish().cleanOutput()).containsExactly("0/2 on host0 with 1 ok");
        assertThat(second.finish().cleanOutput()).containsExactly("1/2 on host1 with 1 ok");

        start(census(0, pod + 0, "die"));
        assertThat(start(census(1, pod + 1, "die")).finish().failure(1)).contains("rank 0 is lost");
    }

    @Test
    void ranksOfARendezvousRecoverFromTheDeathOfRankZero() throws Exception {
        String pod = "env TUTTI_RENDEZVOUS=" + address(0) + ":7077 TUTTI_SECRET=s TUTTI_SIZE=3 TUTTI_RANK=";
        List<Running> pods = new ArrayList<>();
        for (int rank = 0; rank < 3; rank++) {
            pods.add(start(java(rank / 2, pod + rank, Recovering.class, "0")));
        }

        for (Running survivor : pods.subList(1, 3)) {
            assertRecovery(survivor.finish(), 0, 1);
        }
        assertNoSharedMemoryOn(0);
    }

    @Test
    void ranksUnderMpiexecRecoverFromADeath() throws Exception {
        // Hydra tells the survivors with a signal that would end a JVM.
        String mpiexec = "mpiexec.hydra -hosts 127.0.0.1 -localhost 127.0.0.1 -n 3 -disable-auto-cleanup"
                + " env --ignore-signal=USR1";
        Running.Result result = start(java(0, mpiexec, Recovering.class, "1")).finish();

        assertRecovery(result, 1, 2);
        assertNoSharedMemoryOn(0);
    }

    @Test
    void slurm() throws Exception {
        startSlurm();
        assertThat(start(census(0, "srun --mpi=pmi2 -N 2 -n 3")).finish().cleanOutput())
                .containsExactlyInAnyOrder(
                        "0/3 on host0 with 2 ok", "1/3 on host0 with 2 ok", "2/3 on host1 with 1 ok");
        assertThat(start(census(0, "srun --mpi=none -n 2")).finish().failure(1)).contains("no way to join");
        Running.Result bereaved = start(
                        java(0, "srun --mpi=pmi2 --kill-on-bad-exit=0 -N 2 -n 3", Recovering.class, "0"))
                .finish();
        assertRecovery(bereaved, 0, 2);
        String impatient = "srun --mpi=pmi2 -N 2 -n 3 env TUTTI_DEADLOCK=abort TUTTI_DEADLOCK_AFTER=200ms";
        assertThat(start(java(0, impatient, Circle.class)).finish().err())
                .contains("deadlock: rank 0 waits for rank 1, which waits for rank 2", "rank 2 on host1 has waited");

        Path tutti = Files.writeString(
                directory.resolve("tutti"),
                "#!/bin/sh\nexec %s %s -cp '%s' io.tutti.internal.launcher.Tutti \"$@\"\n"
                        .formatted(JAVA, FLAGS, launcherClassPath()));
        Files.setPosixFilePermissions(tutti, PosixFilePermissions.fromString("rwx------"));
        environment.put("TUTTI", tutti.toString());
        environment.put("PROGRAM", launcherClassPath());
        Path example = Path.of("../examples/cluster/heat.sbatch").toRealPath();
        assertThat(shell(0, "sbatch --quiet --wait --output log " + example + " --size 16 || echo failed; cat log"))
                .doesNotContain("failed")
                .anyMatch(line -> line.endsWith("on 4 ranks"))
                .anyMatch(line -> line.contains(" steps in "));

        startSsh();
        assertThat(shell(0, "salloc --quiet -N 2 --ntasks-per-node 2 ./tutti run hostname"))
                .containsExactlyInAnyOrder("host0", "host0", "host1", "host1");
        String interactiveStep = "salloc --quiet -N 2 --ntasks-per-node 2 srun --interactive --preserve-env";
        assertThat(shell(0, interactiveStep + " ./tutti run hostname"))
                .containsExactlyInAnyOrder("host0", "host0", "host1", "host1");
        assertThat(shell(0, "salloc --quiet -w host0 -n 1 : -w host1 -n 2 ./tutti run hostname"))
                .containsExactlyInAnyOrder("host0", "host1", "host1");
    }

    /** Each rank waits for the next. */
    public static final class Circle {
        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                Communicator world = mpi.world();
                world.receive(Buffer.of(new int[1]), (world.rank() + 1) % world.size(), 0);
            }
        }
    }

    private static void assertRecovery(Running.Result result, int victim, int survivors) {
        assertThat(result.out().lines())
                .as("%s", result)
                .filteredOn(line -> line.contains("rank " + victim + " is lost"))
                .hasSize(survivors);
        assertThat(result.out().lines())
                .as("%s", result)
                .filteredOn(Recovering.verdict(victim)::equals)
                .hasSize(survivors);
    }

    private void startSlurm() throws Exception {
        Files.writeString(directory.resolve("slurm.conf"), """
                ClusterName=test
                SlurmctldHost=host0(%2$s)
                SlurmUser=root
                AuthInfo=socket=/run/munge.socket
                StateSaveLocation=%1$s/state
                SlurmdSpoolDir=/run/slurmd
                ProctrackType=proctrack/linuxproc
                TaskPlugin=task/none
                SlurmdParameters=config_overrides
                SelectType=select/cons_tres
                SchedulerParameters=batch_sched_delay=0,bf_interval=1
                MailProg=/bin/true
                LaunchParameters=use_interactive_step
                NodeName=host0 NodeAddr=%2$s CPUs=2
                NodeName=host1 NodeAddr=%3$s CPUs=2
                PartitionName=all Nodes=ALL Default=YES
                """.formatted(directory, address(0), address(1)));
        environment.put("SLURM_CONF", directory.resolve("slurm.conf").toString());
        shell(0, "umask 077; head -c 128 /dev/urandom >munge.key");
        for (int host = 0; host < 2; host++) {
            int here = host;
            daemon(on(
                            host,
                            "munged",
                            "--foreground",
                            "--force",
                            "--key-file=" + directory + "/munge.key",
                            "--socket=/run/munge.socket",
                            "--pid-file=/run/munge.pid",
                            "--seed-file=/run/munge.seed"))
                    .await("munged", () -> shell(here, "ls /run").contains("munge.socket"));
        }
        Running controller = daemon(on(0, "slurmctld", "-D"));
        controller.await("slurmctld", () -> !shell(0, "ss -Hltn sport = 6817").isEmpty());
        daemon(on(0, "slurmd", "-D"));
        daemon(on(1, "slurmd", "-D"));
        controller.await("idle nodes", () -> shell(0, "sinfo -h -o '%D %t'").equals(List.of("2 idle")));
    }

    private List<String> census(int host, String launcher, String... arguments) throws IOException {
        return java(host, launcher, Census.class, arguments);
    }

    private List<String> java(int host, String launcher, Class<?> program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(on(host, (launcher + " " + JAVA + " " + FLAGS).split(" ")));
        command.addAll(List.of("-cp", launcherClassPath() + ":" + TEST_CLASSES, program.getName()));
        command.addAll(List.of(arguments));
        return command;
    }
}
