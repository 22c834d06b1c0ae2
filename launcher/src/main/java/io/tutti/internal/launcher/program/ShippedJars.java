package io.tutti.internal.launcher.program;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipOutputStream;

/** The jars that other hosts need, each named after its content. A directory of classes becomes a jar. */
public final class ShippedJars {
    private static final LocalDateTime NO_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);
    private static final int HASH_BYTES = 16;

    private final Path scratch;
    private final Path workingDirectory = Path.of("").toAbsolutePath();
    private final Map<Path, String> names = new HashMap<>();
    private final Map<String, Path> jars = new HashMap<>();

    public ShippedJars(Path scratch) {
        this.scratch = scratch;
    }

    /** What to send, by name. */
    public synchronized Map<String, Path> jars() {
        return Map.copyOf(jars);
    }

    /** Adds a class path, with all that its manifests name, and returns it as a host with this cache will have it. */
    public synchronized List<String> add(List<String> classPath, String cache) throws IOException {
        Set<Path> entries = new LinkedHashSet<>();
        for (String entry : classPath) {
            collect(Path.of(entry).toAbsolutePath().normalize(), entries);
        }
        List<String> there = new ArrayList<>();
        for (Path entry : entries) {
            if (Files.exists(entry)) {
                there.add(cache + "/" + nameOf(entry));
            }
            // What is not shipped may be there anyway, on a shared file system or on that host alone.
            if (!Files.exists(entry) || entry.equals(workingDirectory)) {
                there.add(entry.toString());
            }
        }
        return there;
    }

    private static void collect(Path entry, Set<Path> entries) throws IOException {
        if (!entries.add(entry) || !Files.isRegularFile(entry)) {
            return;
        }
        try (JarFile jar = new JarFile(entry.toFile(), false)) {
            Manifest manifest = jar.getManifest();
            String more = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
            for (String url : more == null || more.isBlank()
                    ? new String[0]
                    : more.strip().split(" +", -1)) {
                URI uri = entry.toUri().resolve(url);
                if ("file".equals(uri.getScheme())) {
                    collect(Path.of(uri), entries);
                }
            }
        } catch (ZipException | IllegalArgumentException unusable) {
            // Java passes over it too.
        }
    }

    private String nameOf(Path entry) throws IOException {
        String name = names.get(entry);
        if (name == null) {
            Path jar = Files.isDirectory(entry) ? pack(entry) : entry;
            name = hash(jar) + ".jar";
            names.put(entry, name);
            jars.put(name, jar);
        }
        return name;
    }

    /** The same files always give the same bytes. */
    private Path pack(Path directory) throws IOException {
        Path jar = Files.createTempFile(scratch, "classes", ".jar");
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            for (Path file : contents(directory)) {
                ZipEntry entry = new ZipEntry(directory.relativize(file).toString());
                entry.setTimeLocal(NO_TIME);
                zip.putNextEntry(entry);
                Files.copy(file, zip);
            }
        }
        return jar;
    }

    /** The working directory is on the class path by default and may be a whole home, so only its classes go. */
    private SortedSet<Path> contents(Path root) throws IOException {
        boolean takesAll = !root.equals(workingDirectory);
        SortedSet<Path> files = new TreeSet<>();
        Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                return takesAll
                                || directory.equals(root)
                                || directory.getFileName().toString().matches("\\p{javaJavaIdentifierPart}+")
                        ? FileVisitResult.CONTINUE
                        : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile() && (takesAll || file.toString().endsWith(".class"))) {
                    files.add(file);
                }
                return FileVisitResult.CONTINUE;
            }

            /** A rank here could not read it either. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
                return FileVisitResult.CONTINUE;
            }
        });
        return files;
    }

    private static String hash(Path file) throws IOException {
        try (InputStream bytes = Files.newInputStream(file)) {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            new DigestInputStream(bytes, digest).transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(digest.digest(), 0, HASH_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
