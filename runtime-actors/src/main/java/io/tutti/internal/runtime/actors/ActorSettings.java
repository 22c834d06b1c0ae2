package io.tutti.internal.runtime.actors;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Objects;
import org.apache.pekko.Version;
import org.apache.pekko.actor.BootstrapSetup;

/**
 * The configuration of a rank's actor system. It takes nothing from {@code application.conf} and overrides {@code
 * pekko.*} properties, which belong to the host's own systems. Nor does it read Pekko's {@code reference.conf}: parsing
 * that would be a fifth of a rank's start.
 */
final class ActorSettings {
    private static final String VERSION = "pekko.version";

    /** Pekko would parse every reference that its loader finds, to check the configuration against them. */
    private static final ClassLoader WITHOUT_REFERENCES = new ClassLoader(ActorSettings.class.getClassLoader()) {
        @Override
        public Enumeration<URL> getResources(String name) throws IOException {
            return name.equals("reference.conf") ? Collections.emptyEnumeration() : super.getResources(name);
        }
    };

    private static final Config OWN = read();

    private ActorSettings() {}

    /** The file leaves the package of Pekko's classes open, because the shaded jar has them in another. */
    private static Config read() {
        try (InputStream file = Objects.requireNonNull(ActorSettings.class.getResourceAsStream("actors.conf"))) {
            String text = new String(file.readAllBytes(), StandardCharsets.UTF_8);
            return ConfigFactory.parseString(text.replace("PEKKO_PACKAGE", Version.class.getPackageName()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static BootstrapSetup setup() {
        return BootstrapSetup.create(forPekko(Version.current())).withClassloader(WITHOUT_REFERENCES);
    }

    /** A host may bring another version of Pekko, which may read more. */
    static Config forPekko(String version) {
        Config complete = OWN.getString(VERSION).equals(version)
                ? OWN
                : OWN.withoutPath(VERSION)
                        .withFallback(ConfigFactory.defaultReferenceUnresolved(ActorSettings.class.getClassLoader()))
                        .resolve();
        // Pekko's check also asks for each system property.
        return complete.withFallback(ConfigFactory.systemProperties());
    }
}
