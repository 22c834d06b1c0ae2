package io.tutti.internal.launcher.job;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** The shell scripts among this package's resources. */
final class Scripts {
    private Scripts() {}

    static String read(String name) throws IOException {
        try (InputStream file = Objects.requireNonNull(Scripts.class.getResourceAsStream(name))) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
