package io.tutti.internal.launcher.program;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * The jar that holds {@link RankAgent}. Its manifest also adds to the class path, which works for any {@code java}
 * command line, even with {@code -jar}.
 */
final class AgentJar {
    private AgentJar() {}

    static Path write(Path directory, List<String> classPath) throws IOException {
        StringJoiner urls = new StringJoiner(" ");
        for (String entry : classPath) {
            urls.add(Path.of(entry).toUri().toASCIIString());
        }
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.CLASS_PATH, urls.toString());
        attributes.putValue("Premain-Class", RankAgent.class.getName());

        Path jar = Files.createTempFile(directory, "agent", ".jar");
        String classFile = RankAgent.class.getName().replace('.', '/') + ".class";
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar));
                InputStream bytes = Objects.requireNonNull(RankAgent.class.getResourceAsStream("/" + classFile))) {
            out.putNextEntry(entry(JarFile.MANIFEST_NAME));
            manifest.write(out);
            out.putNextEntry(entry(classFile));
            bytes.transferTo(out);
        }
        return jar;
    }

    /** With a time of its own, since the present one would take loading the time zones. */
    private static ZipEntry entry(String name) {
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        return entry;
    }
}
