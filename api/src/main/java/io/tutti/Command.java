package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A program to {@linkplain Processes#spawn spawn}. One that starts with {@code java} inherits the class path and the
 * options of the spawning JVM. Immutable.
 */
public final class Command {
    private final List<String> words;
    private final int ranks;
    private final Path directory;
    private final String host;

    private Command(List<String> words, int ranks, Path directory, String host) {
        if (words.isEmpty() || ranks < 1) {
            throw new MpiException(ErrorClass.ARG, "cannot run " + words + " on " + ranks + " ranks");
        }
        this.words = words;
        this.ranks = ranks;
        this.directory = directory;
        this.host = host;
    }

    /** Returns a command line for one rank, on the host and in the working directory of the spawning root. */
    public static Command of(String... words) {
        List<String> checked = Stream.of(Arguments.present(words, "array of words"))
                .map(word -> Arguments.present(word, "word of a command"))
                .toList();
        return new Command(checked, 1, Path.of(""), "");
    }

    /** Like {@link #of(String...)}, for the command that runs a main class. */
    public static Command of(Class<?> mainClass, String... arguments) {
        return of(Stream.concat(
                        Stream.of(
                                "java",
                                Arguments.present(mainClass, "main class").getName()),
                        Stream.of(Arguments.present(arguments, "array of arguments")))
                .toArray(String[]::new));
    }

    /** Returns this command for {@code count} ranks. */
    public Command times(int count) {
        return new Command(words, count, directory, host);
    }

    /** Returns this command with another working directory. */
    public Command in(Path workingDirectory) {
        return new Command(words, ranks, Arguments.present(workingDirectory, "directory"), host);
    }

    /** Returns this command for another host, which must have the program and the class path at the same paths. */
    public Command on(String otherHost) {
        if (!Arguments.present(otherHost, "host").matches("|\\w[\\w.@:%-]*")) {
            throw new MpiException(ErrorClass.ARG, "'" + otherHost + "' is not the name of a host");
        }
        return new Command(words, ranks, directory, otherHost);
    }

    /** Returns the executable and its arguments. */
    public List<String> words() {
        return words;
    }

    /** Returns how many processes run it. */
    public int ranks() {
        return ranks;
    }

    /** Returns where they run. The path is empty unless {@link #in} has set it. */
    public Path directory() {
        return directory;
    }

    /** Returns the host that runs them, as ssh takes it. It is empty for that of the spawning root. */
    public String host() {
        return host;
    }

    @Override
    public String toString() {
        return ranks + " x " + words + (host.isEmpty() ? "" : " on " + host);
    }
}
