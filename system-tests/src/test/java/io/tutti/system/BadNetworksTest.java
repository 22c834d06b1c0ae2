package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Jobs of two nodes, in a namespace whose network loses and reorders their datagrams, or drops them all. */
class BadNetworksTest extends Cluster {

    @BeforeEach
    void createNetwork() throws Exception {
        createHosts(1);
        launcherPrefix = on(0);
        shell(0, """
                ip link set lo mtu 1500
                nft add table inet faults
                nft add chain inet faults in '{ type filter hook input priority 0; }'
                nft add chain inet faults out '{ type filter hook output priority 0; }'
                """);
    }

    @Test
    void resultsAreExactUnderLossAndReordering() throws Exception {
        drop("numgen random mod 100 lt 5");
        // A tenth of the datagrams take a slow lane, where the others overtake them. Not every kernel has netem.
        shell(0, """
                tc qdisc add dev lo root handle 1: htb direct_qlen 10000
                tc class add dev lo parent 1: classid 1:2 htb rate 10mbit burst 1600 cburst 1600 quantum 1600
                nft add rule inet faults out meta l4proto udp numgen random mod 10 0 meta priority set 1:2
                """);

        assertEndsWell(startSteady(4));
        assertThat(shell(0, "tc -s class show dev lo")).anyMatch(line -> line.matches(".*overlimits [1-9].*"));
    }

    @Test
    void aPartitionThatHealsBeforeTheDeadlineLosesNothing() throws Exception {
        Running job = startSteady(2);
        drop("");
        // Longer than any of Aeron's own time-outs.
        Thread.sleep(16_000);
        shell(0, "nft insert rule inet faults in accept");

        assertEndsWell(job);
    }

    @Test
    void aPartitionThatLastsEndsInErrors() throws Exception {
        environment.put("TUTTI_DEADLINE", "4s");
        Running job = startSteady(2);
        drop("");

        assertThat(job.finish().failure(1)).containsPattern("rank [01] .*nothing was heard from it for 4 s");
    }

    private void drop(String whichDatagrams) throws Exception {
        shell(0, "nft add rule inet faults in meta l4proto udp " + whichDatagrams + " counter drop");
    }

    private Running startSteady(int ranks) throws Exception {
        Running job = run("--local-nodes 2 -n " + ranks, Steady.class, "stop");
        job.awaitLines(ranks);
        return job;
    }

    private void assertEndsWell(Running job) throws Exception {
        Files.createFile(directory.resolve("stop"));
        assertThat(job.finish().cleanOutput()).contains("verified");
        assertThat(shell(0, "nft list chain inet faults in")).anyMatch(line -> line.matches(".*packets [1-9].*"));
    }
}
