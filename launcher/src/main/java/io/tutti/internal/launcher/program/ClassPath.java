package io.tutti.internal.launcher.program;

import io.tutti.internal.launcher.LaunchException;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A class path, in which the launcher looks for a main class before any rank has to. */
record ClassPath(List<String> entries) {

    /** Reads a class path as {@code java} does, where {@code lib/*} stands for the jars in {@code lib}. */
    static ClassPath parse(String text) throws IOException {
        List<String> entries = new ArrayList<>();
        for (String entry : text.split(File.pathSeparator, -1)) {
            Path path = Path.of(entry).toAbsolutePath();
            Path directory = path.resolveSibling("");
            if (path.endsWith("*") && Files.isDirectory(directory)) {
                try (DirectoryStream<Path> jars = Files.newDirectoryStream(directory, "*.{jar,JAR}")) {
                    jars.forEach(jar -> entries.add(jar.toString()));
                }
            } else {
                entries.add(path.toString());
            }
        }
        return new ClassPath(entries);
    }

    ClassPath plus(List<String> more) {
        return new ClassPath(Stream.concat(entries.stream(), more.stream()).toList());
    }

    /**
     * Whether the class is here. None of its code runs.
     *
     * @throws LaunchException if it is here but cannot be started
     */
    boolean hasMainClass(String name) throws IOException {
        try (URLClassLoader loader = open()) {
            Class<?> type = Class.forName(name, false, loader);
            if (Stream.concat(Stream.of(type.getMethods()), Stream.of(type.getDeclaredMethods()))
                    .noneMatch(method -> method.getName().equals("main"))) {
                throw new LaunchException("class " + name + " has no main method");
            }
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        } catch (LinkageError e) {
            throw new LaunchException("cannot load class " + name + ": " + e);
        }
    }

    URLClassLoader open() throws IOException {
        URL[] urls = new URL[entries.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = Path.of(entries.get(i)).toUri().toURL();
        }
        return new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
    }

    @Override
    public String toString() {
        return String.join(File.pathSeparator, entries);
    }
}
