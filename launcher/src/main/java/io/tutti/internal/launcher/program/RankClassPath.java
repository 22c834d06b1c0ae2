package io.tutti.internal.launcher.program;

import io.tutti.internal.launcher.LaunchException;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts a program's class path and Tutti's together, so that the program's own libraries win and Tutti still has the
 * versions that it needs. Usually they do not overlap, and Tutti's comes first. Otherwise Tutti runs from the shaded
 * jar, and after the program's entries come the ordinary jars that it has no version of, since it may use those too.
 */
final class RankClassPath {
    /** One of Tutti's libraries: how the names of its jars begin, and a class that every version of it has. */
    private record Library(String jarPrefix, String classFile) {}

    private static final List<Library> LIBRARIES = List.of(
            new Library("aeron-", "io/aeron/Aeron.class"),
            new Library("agrona-", "org/agrona/DirectBuffer.class"),
            new Library("config-", "com/typesafe/config/Config.class"),
            new Library("jackson-", "com/fasterxml/jackson/core/JsonFactory.class"),
            new Library("kryo5-", "com/esotericsoftware/kryo/kryo5/Kryo.class"),
            new Library("pekko-", "org/apache/pekko/actor/ActorSystem.class"),
            new Library("reactive-streams-", "org/reactivestreams/Publisher.class"),
            new Library("scala-library-", "scala/Option.class"),
            new Library("slf4j-", "org/slf4j/LoggerFactory.class"),
            new Library("ssl-config-", "com/typesafe/sslconfig/ssl/SSLConfigSettings.class"));

    private RankClassPath() {}

    static ClassPath of(Installation installation, ClassPath program) throws IOException {
        List<String> ordinary = installation.library();
        List<Library> own = ownLibraries(program);
        if (own.isEmpty()) {
            return new ClassPath(ordinary).plus(program.entries());
        }
        Path shaded = Installation.shadedJar();
        if (!Files.isRegularFile(shaded)) {
            throw new LaunchException(
                    "the program has its own version of one of Tutti's libraries, which takes the missing " + shaded);
        }
        // A part of another version would break the program's library, as Pekko's typed actors do its classic ones.
        for (Library library : own) {
            ordinary.removeIf(entry -> Path.of(entry).getFileName().toString().startsWith(library.jarPrefix()));
        }
        return new ClassPath(List.of(shaded.toString())).plus(program.entries()).plus(ordinary);
    }

    private static List<Library> ownLibraries(ClassPath program) throws IOException {
        List<Library> own = new ArrayList<>();
        try (URLClassLoader loader = program.open()) {
            for (Library library : LIBRARIES) {
                URL theirs = loader.findResource(library.classFile());
                if (theirs != null && !areInEqualJars(theirs, ClassLoader.getSystemResource(library.classFile()))) {
                    own.add(library);
                }
            }
        }
        return own;
    }

    /** A build tool lists Tutti's own libraries among the program's. */
    private static boolean areInEqualJars(URL one, @Nullable URL other) throws IOException {
        return other != null
                && one.openConnection() instanceof JarURLConnection first
                && other.openConnection() instanceof JarURLConnection second
                && Files.mismatch(fileOf(first), fileOf(second)) < 0;
    }

    private static Path fileOf(JarURLConnection entry) {
        return Path.of(URI.create(entry.getJarFileURL().toString()));
    }
}
