package io.tutti.internal.runtime.actors;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import org.apache.pekko.Version;
import org.apache.pekko.actor.ActorSystem;
import org.junit.jupiter.api.Test;

class ActorSettingsTest {
    @Test
    void areWrittenForThePekkoThatShips() {
        assertThat(ActorSettings.forPekko(Version.current()).hasPath("pekko.io"))
                .as("after an upgrade of Pekko, add what it reads to actors.conf and change the version there")
                .isFalse();
    }

    @Test
    void leaveWhatTheyLackToAnotherPekko() {
        Config config = ActorSettings.forPekko("1.0.0");
        ActorSystem.Settings settings = new ActorSystem.Settings(getClass().getClassLoader(), config, "other");

        assertThat(config.hasPath("pekko.io")).isTrue();
        assertThat(settings.ConfigVersion()).isEqualTo(Version.current());
        assertThat(settings.JvmShutdownHooks()).isFalse();
    }
}
