package io.tutti.internal.launcher.program;

import io.tutti.internal.tracing.read.ArchiveException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

/** The parts of this copy of Tutti, as found on the launcher's own class path. */
public final class Installation {
    /** For a JVM of any version. Agrona needs the first and PMI the second; the third makes UDP faster. */
    static final List<String> COMMON_FLAGS = List.of(
            "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
            "--add-opens=java.base/java.io=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED");

    /** Java 24 also reads its flag for Unsafe from a property, which older ones ignore. */
    public static final List<String> FLAGS_FOR_ANY_JVM =
            Program.join(COMMON_FLAGS, List.of("-Dsun.misc.unsafe.memory.access=allow"));

    private static final String SAMPLE_LIST = "/io/tutti/samples/samples.txt";

    private final List<Sample> samples = readSamples();

    /** A bundled program that runs by its short name. */
    public record Sample(String name, String mainClass, String summary) {}

    public List<Sample> samples() {
        return samples;
    }

    /** The flags without which a rank on this JVM fails or warns. */
    public static List<String> jvmFlags() {
        List<String> flags = new ArrayList<>(COMMON_FLAGS);
        if (Runtime.version().feature() >= 24) {
            flags.add("--sun-misc-unsafe-memory-access=allow");
        }
        return flags;
    }

    /** The flags that make a JVM start faster, if its class path begins with the {@link #library} or the shaded jar. */
    static List<String> archiveFlags(List<String> classPath) {
        String archive = System.getProperty(
                classPath.get(0).equals(shadedJar().toString()) ? "tutti.shadedArchive" : "tutti.rankArchive");
        return archive == null ? List.of() : List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:cds=off");
    }

    /** Where the archive has Tutti with private copies of its libraries. */
    static Path shadedJar() {
        return Path.of(origin(Installation.class)).resolveSibling("shaded").resolve("tutti-shaded.jar");
    }

    /** What users' programs need: all but the {@link #tools}. */
    public List<String> library() {
        List<String> entries = classPath();
        entries.removeAll(tools());
        return entries;
    }

    /** The launcher's own class path. */
    public static List<String> classPath() {
        List<String> entries = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            entries.add(canonical(new File(entry)));
        }
        return entries;
    }

    /** The launcher, its option parser, the trace's report and the samples. */
    List<String> tools() {
        List<String> entries = new ArrayList<>(
                List.of(origin(Installation.class), origin(CommandLine.class), origin(ArchiveException.class)));
        if (!samples.isEmpty()) {
            entries.add(origin(find(samples.get(0).mainClass()).orElseThrow()));
        }
        return entries;
    }

    /** A class of a module that builds after the launcher, and that an installation may lack. */
    public static Optional<Class<?>> find(String name) {
        return Optional.ofNullable(Class.forName(Installation.class.getModule(), name));
    }

    private static String origin(Class<?> type) {
        String url = type.getProtectionDomain().getCodeSource().getLocation().toString();
        return canonical(Path.of(URI.create(url)).toFile());
    }

    private static String canonical(File file) {
        try {
            return file.getCanonicalPath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Sample> readSamples() {
        List<Sample> samples = new ArrayList<>();
        try (InputStream list = Installation.class.getResourceAsStream(SAMPLE_LIST)) {
            String text = list == null ? "" : new String(list.readAllBytes(), StandardCharsets.UTF_8);
            for (String line : text.split("\n", -1)) {
                if (!line.isBlank() && !line.startsWith("#")) {
                    String[] columns = line.strip().split("\\s+", 3);
                    samples.add(new Sample(columns[0], columns[1], columns[2]));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return List.copyOf(samples);
    }
}
