package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A program to {@linkplain Processes#spawn spawn}. One that starts with {@code java} inherits the class path and the
 * options of the spawning JVM.
 *
 * @param words the executable and its arguments
 * @param ranks how many processes run it
 * @param directory where they run
 * @param host the host that runs them, as ssh takes it; empty for that of the spawning root
 */
public record Command(List<String> words, int ranks, Path directory, String host) {

    /** Checks that there is an executable and a rank, and that the host is a name. */
    public Command {
        words = List.copyOf(words);
        if (words.isEmpty() || ranks < 1) {
            throw new MpiException(ErrorClass.ARG, "cannot run " + words + " on " + ranks + " ranks");
        }
        if (host == null || !host.matches("|\\w[\\w.@:%-]*")) {
            throw new MpiException(ErrorClass.ARG, "'" + host + "' is not the name of a host");
        }
    }

    /** Makes a command for the host of the spawning root. */
    public Command(List<String> words, int ranks, Path directory) {
        this(words, ranks, directory, "");
    }

    /** Returns a command line for one rank. */
    public static Command of(String... words) {
        return new Command(List.of(words), 1, Path.of(""));
    }

    /** Returns the command that runs a main class on one rank. */
    public static Command of(Class<?> mainClass, String... arguments) {
        return of(Stream.concat(Stream.of("java", mainClass.getName()), Stream.of(arguments))
                .toArray(String[]::new));
    }

    /** Returns this command for {@code count} ranks. */
    public Command times(int count) {
        return new Command(words, count, directory, host);
    }

    /** Returns this command with another working directory. */
    public Command in(Path workingDirectory) {
        return new Command(words, ranks, workingDirectory, host);
    }

    /** Returns this command for another host, which must have the program and the class path at the same paths. */
    public Command on(String otherHost) {
        return new Command(words, ranks, directory, otherHost);
    }
}
