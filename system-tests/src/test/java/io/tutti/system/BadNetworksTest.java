package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Jobs on two hosts, started through ssh, whose network loses and reorders packets, or drops them all. */
class BadNetworksTest extends Cluster {
    private static final String DATAGRAMS = "meta l4proto udp";
    private static final String EVERYTHING = "";

    private String hosts;

    @BeforeEach
    void createNetwork() throws Exception {
        createHosts(2);
        hosts = startSsh();
        for (int host = 0; host < 2; host++) {
            shell(host, """
                    nft add table inet faults
                    nft add chain inet faults in '{ type filter hook input priority 0; }'
                    nft add chain inet faults out '{ type filter hook output priority 0; }'
                    """);
        }
    }

    @Test
    void resultsAreExactUnderLossAndReordering() throws Exception {
        for (int host = 0; host < 2; host++) {
            drop(host, DATAGRAMS + " numgen random mod 100 lt 5");
            // A tenth of the datagrams take a slow lane, where the others overtake them. Not every kernel has netem.
            shell(host, """
                    tc qdisc add dev eth0 root handle 1: htb direct_qlen 10000
                    tc class add dev eth0 parent 1: classid 1:2 htb rate 10mbit burst 1600 cburst 1600 quantum 1600
                    nft add rule inet faults out meta l4proto udp numgen random mod 10 0 meta priority set 1:2
                    """);
        }

        assertEndsWell(start(4, "", Steady.class, "stop"));
        assertThat(shell(1, "tc -s class show dev eth0")).anyMatch(line -> line.matches(".*overlimits [1-9].*"));
    }

    @Test
    void aPartitionThatHealsBeforeTheDeadlineLosesNothing() throws Exception {
        Running job = start(2, "", Steady.class, "stop");
        cutOffSecondHost(EVERYTHING);
        // Longer than any of Aeron's own time-outs.
        Thread.sleep(16_000);
        heal();

        assertEndsWell(job);
    }

    @Test
    void aPartitionOfTheRanksAloneEndsInErrors() throws Exception {
        environment.put("TUTTI_DEADLINE", "4s");
        Running job = start(2, "", Steady.class, "stop");
        cutOffSecondHost(DATAGRAMS);

        assertThat(job.finish().failure(1)).containsPattern("rank [01] .*nothing was heard from it for 4 s");
    }

    @Test
    void theRestGoOnWithoutAHostThatIsCutOffAndItsRanksEnd() throws Exception {
        environment.put("TUTTI_DEADLINE", "4s");
        Running job = start(4, " --on-failure continue -ppn 2", Recovering.class);
        cutOffSecondHost(EVERYTHING);

        Running.Result result = job.finish();
        assertThat(result.failure(0)).contains("rank 2 on host1 is lost", "rank 3 on host1 is lost");
        assertThat(result.out().lines().skip(4))
                .hasSize(4)
                .filteredOn(line -> !line.equals(Recovering.verdict(2, 3)))
                .hasSize(2)
                .allMatch(line -> line.matches(".*rank [23] is lost: .*nothing was heard from it for 4 s"));
        heal();
        job.await("the second host to clean up", () -> shell(1, "ls /dev/shm").isEmpty());
    }

    /** No rank is left to accuse another, so the launcher must see it for itself. */
    @Test
    void aHostThatIsCutOffEndsTheJobEvenIfNoRankWaitsForIt() throws Exception {
        Running job = tutti("run -x TUTTI_DEADLINE=4s " + hosts + " sh -c", "echo $$; exec sleep 300");
        List<String> processes = job.awaitLines(2);
        cutOffSecondHost(EVERYTHING);

        assertThat(job.finish().failure(1))
                .containsPattern("rank 1 on host1 is lost: .*nothing was heard from it for 4 s");
        heal();
        job.await("the ranks to end", () -> processes.stream().allMatch(CleanUpTest::isGone));
    }

    private void drop(int host, String packets) throws Exception {
        shell(host, "nft add rule inet faults in iif eth0 " + packets + " counter drop");
    }

    /** At the receivers, since a sender would be told of a packet that its own host drops. */
    private void cutOffSecondHost(String packets) throws Exception {
        drop(1, packets);
        drop(0, "ip saddr " + address(1) + " " + packets);
        shellOnHead("nft 'add table ip faults; add chain ip faults in { type filter hook input priority 0; };"
                + " add rule ip faults in ip saddr " + address(1) + " " + packets + " drop'");
    }

    private void heal() throws Exception {
        shellOnHead("nft delete table ip faults");
        for (int host = 0; host < 2; host++) {
            shell(host, "nft insert rule inet faults in accept");
        }
    }

    private Running start(int ranks, String options, Class<?> program, String... arguments) throws Exception {
        Running job = run(hosts + " -n " + ranks + options, program, arguments);
        job.awaitLines(ranks);
        return job;
    }

    private void assertEndsWell(Running job) throws Exception {
        Files.createFile(directory.resolve("stop"));

        assertThat(job.finish().cleanOutput()).contains("verified");
        assertThat(shell(1, "nft list chain inet faults in")).anyMatch(line -> line.matches(".*packets [1-9].*"));
    }
}
