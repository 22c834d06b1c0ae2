package io.tutti.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.control.net.PortListener;
import io.tutti.internal.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/** The published names of ports: a file for each, which only its owner can read. */
public final class PortNames {
    private final Path directory;

    public PortNames(Settings settings) {
        String chosen = settings.get(Settings.NAME_DIRECTORY);
        directory = chosen.isEmpty()
                ? Path.of(System.getProperty("user.home"), ".cache", "tutti", "names")
                : Path.of(chosen);
    }

    /** Takes over a name that a killed job has left. */
    public void publish(String service, String port) {
        try {
            Path draft = Files.writeString(Files.createTempFile(Files.createDirectories(directory), "draft", ""), port);
            try {
                if (read(service).filter(old -> !PortListener.exists(old)).isPresent()) {
                    Files.deleteIfExists(file(service));
                }
                Files.createLink(file(service), draft);
            } finally {
                Files.delete(draft);
            }
        } catch (FileAlreadyExistsException e) {
            throw new MpiException(ErrorClass.SERVICE, "'" + service + "' is published already", e);
        } catch (IOException e) {
            throw new MpiException(ErrorClass.SERVICE, "cannot publish '" + service + "': " + e, e);
        }
    }

    public Optional<String> read(String service) {
        try {
            return Optional.of(Files.readString(file(service)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new MpiException(ErrorClass.NAME, "cannot look up '" + service + "': " + e, e);
        }
    }

    /** Returns whether the name was that of this port. */
    public boolean unpublish(String service, String port) {
        try {
            return read(service).equals(Optional.of(port)) && Files.deleteIfExists(file(service));
        } catch (IOException e) {
            throw new MpiException(ErrorClass.SERVICE, "cannot unpublish '" + service + "': " + e, e);
        }
    }

    private Path file(String service) {
        return directory.resolve(
                UUID.nameUUIDFromBytes(Arguments.present(service, "service").getBytes(UTF_8))
                        .toString());
    }
}
