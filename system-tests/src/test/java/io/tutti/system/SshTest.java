package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Command;
import io.tutti.Communicator;
import io.tutti.Mpi;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SshTest extends Cluster {
    private static final String AWKWARD = "a  'b' \"c\" $HOME `d` \\ *";

    @BeforeEach
    void createTwoHosts() throws Exception {
        createHosts(2);
    }

    @Test
    void hostsWithOnlyJavaAreSentTheJarsOnce() throws Exception {
        startSsh();
        for (int host = 0; host < 2; host++) {
            // Hide this build, and give both hosts the same further address, as Docker does.
            shell(
                    host,
                    "mount -t tmpfs none " + Path.of("..").toRealPath() + "; ip address add 172.17.0.1/32 dev eth0");
        }
        Files.writeString(directory.resolve("hosts"), address(0) + " slots=2\r\n" + address(1) + "\r\n");

        assertThat(run("--hostfile hosts", Census.class).finish().cleanOutput())
                .containsExactlyInAnyOrder(
                        "0/3 on host0 with 2 ok", "1/3 on host0 with 2 ok", "2/3 on host1 with 1 ok");
        List<String> cached = shell(1, "ls -i " + cache(1) + "/tutti");
        writeJar("app.jar", Census.class.getName(), TEST_CLASSES);
        assertThat(tutti("run --hosts localhost," + address(1) + " -jar app.jar")
                        .finish()
                        .cleanOutput())
                .containsExactlyInAnyOrder("0/2 on head with 1 ok", "1/2 on host1 with 1 ok");
        assertThat(shell(1, "ls -i " + cache(1) + "/tutti"))
                .containsAll(cached)
                .hasSize(cached.size() + 2); // the jar, and "."
        assertNoSharedMemoryOn(0);
        assertNoSharedMemoryOn(1);
    }

    @Test
    void aLateHostIsWaitedForAndWordsArriveUnchanged() throws Exception {
        startSsh(0);
        environment.put("VALUE", AWKWARD);
        Running job = tutti(
                "run -x VALUE --hosts " + address(0) + "," + address(1) + " sh -c",
                "printf '%s|%s\\n' \"$0\" \"$VALUE\"",
                AWKWARD);
        job.await("the first host", () -> Files.exists(cache(0)));
        startSsh(1);
        assertThat(job.finish().cleanOutput()).containsExactly(AWKWARD + "|" + AWKWARD, AWKWARD + "|" + AWKWARD);
    }

    @Test
    void aHostThatNeverComesIsNamed() throws Exception {
        configureSsh();
        assertThat(tutti("run -x TUTTI_DEADLINE=2s --hosts " + address(1) + " hostname")
                        .finish()
                        .failure(2))
                .contains("cannot reach " + address(1) + " within 2 s", "Connection refused");
    }

    @Test
    void aFirewallLetsTheChosenPortsThrough() throws Exception {
        String hosts = startSsh();
        for (int host = 0; host < 2; host++) {
            shell(
                    host,
                    "nft 'add table ip t; add chain ip t c { type filter hook input priority 0; policy drop; };"
                            + " add rule ip t c ct state established accept;"
                            + " add rule ip t c th dport { 22, 50000-50009 } accept'");
        }
        assertThat(run(hosts + " -iface eth0 --ports 50000-50009", Census.class)
                        .finish()
                        .cleanOutput())
                .hasSize(2);
        assertThat(tutti("run " + hosts + " -iface ib0 hostname").finish().failure(2))
                .contains("host1 has no working interface 'ib0'");
    }

    @Test
    void anInterfaceIsChosenBySubnetOrForEachHost() throws Exception {
        String hosts = startSsh();
        assertThat(run(hosts + " --mca btl_tcp_if_include " + address(0) + "/24", Census.class)
                        .finish()
                        .cleanOutput())
                .hasSize(2);
        Files.writeString(directory.resolve("hosts"), "%s ifhn=%<s\n%s ifhn=%<s".formatted(address(0), address(1)));
        assertThat(tutti("run -f hosts sh -c", "echo $TUTTI_INTERFACE").finish().cleanOutput())
                .containsExactlyInAnyOrder(address(0), address(1));
        assertThat(run("-f hosts", Census.class).finish().cleanOutput()).hasSize(2);
    }

    @Test
    void aFailureOnOneHostEndsTheJobOnAll() throws Exception {
        assertThat(run(startSsh(), Census.class, "die").finish().failure(7))
                .isEqualTo("tutti: rank 0 on host0 exited with status 7\n");
        assertNoSharedMemoryOn(1);
    }

    @Test
    void ranksDieWithTheirLauncherAndTheLauncherMissesAnAgent() throws Exception {
        String hosts = startSsh();
        Running job = tutti("run " + hosts + " sh -c", "echo $$; exec sleep 300");
        List<String> pids = job.awaitLines(2);
        job.process().toHandle().destroyForcibly();
        job.await("the ranks to end", () -> pids.stream().allMatch(CleanUpTest::isGone));

        assertThat(tutti("run --hosts " + address(1) + " sh -c", "kill -s KILL $PPID; exec sleep 300")
                        .finish()
                        .failure(1))
                .contains("rank 0 on host1 is lost: the agent");
    }

    @Test
    void aJobThatSpansHostsSpawnsOnBoth() throws Exception {
        Running job = run(startSsh() + " --ports 50000-50030", Nomads.class, address(0), AWKWARD);

        assertThat(job.finish().cleanOutput())
                .containsExactlyInAnyOrder("[host0, host1, host1, host0]", AWKWARD, AWKWARD);
        assertNoSharedMemoryOn(0);
        assertNoSharedMemoryOn(1);
    }

    /** Rank 1 spawns a child on its own host, and one on the host {@code args[0]}. Both print {@code args[1]}. */
    public static final class Nomads {
        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                boolean isChild = mpi.parent().isPresent();
                Command child = Command.of(Nomads.class, args);
                Communicator family = mpi.parent()
                        .orElseGet(() -> mpi.world().processes().spawn(1, child, child.on(args[0])))
                        .merge(isChild);
                List<String> hosts = family.allgatherObjects(mpi.processorName(), String.class);
                Steady.exchange(family, 0);
                if (isChild || family.rank() == 0) {
                    System.out.println(isChild ? args[1] : hosts);
                }
            }
        }
    }
}
