package io.tutti.internal.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.internal.transport.LinkKind;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTest {

    @Test
    void aPropertyWinsOverAVariableAndThatOverTheDefault() {
        Settings settings = new Settings(
                Map.of("TUTTI_TRANSPORT", "udp", "TUTTI_DEADLINE", " 2 minutes "), Map.of("tutti.transport", "IPC"));

        assertThat(settings.get(Settings.TRANSPORT)).isEqualTo(LinkKind.IPC);
        assertThat(settings.get(Settings.DEADLINE)).isEqualTo(Duration.ofMinutes(2));
        assertThat(settings.get(Settings.BUFFERED_SEND_LIMIT)).isEqualTo(256L << 20);
    }

    @Test
    void aBadValueIsNamedWithItsOrigin() {
        assertThatThrownBy(() -> new Settings(Map.of("TUTTI_TRANSPORT", "tcp"), Map.of()))
                .hasMessageContainingAll("TUTTI_TRANSPORT", "'tcp'", "ring, ipc or udp");
        assertThatThrownBy(() -> new Settings(Map.of(), Map.of("tutti.deadline", "5")))
                .hasMessageContainingAll("tutti.deadline", "'5'", "from 1s");
    }
}
