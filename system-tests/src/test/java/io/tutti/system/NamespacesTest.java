package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NamespacesTest extends Cluster {
    @Test
    void hostsReachEachOtherBySshAndHaveNoWayOut() throws Exception {
        createHosts(2);
        startSsh();
        assertThat(shell(0, "$TUTTI_REMOTE_SHELL " + address(1) + " hostname")).containsExactly("host1");
        assertThat(shell(1, "ip route")).singleElement().asString().startsWith("10.77.0.0/24 dev eth0");
    }
}
