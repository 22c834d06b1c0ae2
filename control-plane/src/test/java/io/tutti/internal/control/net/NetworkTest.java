package io.tutti.internal.control.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NetworkTest {
    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "127.0.0.0/8", "127.0.0.0/31", "absent0, 127.0.0.1/32"})
    void anInterfaceIsFoundByItsAddressOrSubnet(String wanted) throws IOException {
        assertThat(new Network(wanted, 0, 0).addresses())
                .map(InetAddress::getHostAddress)
                .containsExactly("127.0.0.1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.2", "127.0.0.2/31", "127.0.0.1/33", "127.0.0.1/x", "absent0"})
    void whatMatchesNoInterfaceIsNamed(String wanted) {
        assertThatThrownBy(() -> new Network(wanted, 0, 0).addresses())
                .hasMessageContaining("no working interface '" + wanted + "'");
    }
}
