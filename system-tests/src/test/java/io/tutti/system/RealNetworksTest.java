package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Jobs on networks that TCP works on, but that do not carry every datagram. */
class RealNetworksTest extends Cluster {
    private String hosts;

    @BeforeEach
    void createNetwork() throws Exception {
        createHosts(2);
        hosts = startSsh();
        Files.createFile(directory.resolve("stop"));
    }

    @Test
    void hostsWithDifferentMtus() throws Exception {
        shell(0, "ip link set eth0 mtu 9000");
        assertVerifies("");
    }

    @Test
    void aSwitchThatDropsLargeFramesInSilence() throws Exception {
        for (int host = 0; host < 2; host++) {
            // As a real card would, it cuts batches up before they reach the switch.
            shell(host, "ip link set eth0 mtu 9000 gso_max_segs 1");
        }
        assertVerifies("");
    }

    @Test
    void aNarrowerHop() throws Exception {
        routeThroughHead();
        shellOnHead("ip link set switch mtu 1400");
        assertVerifies("");
    }

    @Test
    void aRouterThatRejectsUdpForAWhile() throws Exception {
        routeThroughHead();
        shellOnHead("nft 'add table ip faults; add chain ip faults through { type filter hook forward priority 0; };"
                + " add rule ip faults through meta l4proto udp reject with icmp type host-unreachable'");
        Running job = run(hosts + " -n 2", Steady.class, "stop");

        job.await("the warning", () -> job.errors().contains("gets no answer over UDP"));
        shellOnHead("nft delete table ip faults");

        assertThat(job.errors())
                .containsPattern("10.77.0.[12] port \\d+ gets no answer over UDP from 10.77.0.[12] port");
        assertThat(job.finish().out()).contains("verified");
    }

    @Test
    void aHostThatRefusesToSendSomeDatagrams() throws Exception {
        shell(
                0,
                "nft 'add table ip faults; add chain ip faults out { type filter hook output priority 0; };"
                        + " add rule ip faults out oif eth0 meta l4proto udp numgen random mod 20 0 drop'");
        assertVerifies("");
    }

    @Test
    void anEncryptedJob() throws Exception {
        assertVerifies(" --set encryption=on");
    }

    @Test
    void ranksThatWantEncryptionDoNotTrustALauncherWithout() throws Exception {
        assertThat(run(hosts + " -n 2 -J -Dtutti.encryption=on", Steady.class, "stop")
                        .finish()
                        .failure(1))
                .containsPattern("the setting encryption is on for rank [01] and off for the launcher");
    }

    private void routeThroughHead() throws Exception {
        shellOnHead("sysctl -qw net.ipv4.ip_forward=1 net.ipv4.conf.all.send_redirects=0"
                + " net.ipv4.conf.switch.send_redirects=0");
        for (int host = 0; host < 2; host++) {
            shell(host, "ip route add " + address(1 - host) + " via " + HEAD_ADDRESS);
        }
    }

    private void assertVerifies(String options) throws Exception {
        assertThat(run(hosts + " -n 2" + options, Steady.class, "stop").finish().cleanOutput())
                .contains("verified");
    }
}
