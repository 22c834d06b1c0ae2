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
 */
public record Command(List<String> words, int ranks, Path directory) {

    /** Checks that there is an executable and a rank. */
    public Command {
        words = List.copyOf(words);
        if (words.isEmpty() || ranks < 1) {
            throw new MpiException(ErrorClass.ARG, "cannot run " + words + " on " + ranks + " ranks");
        }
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
        return new Command(words, count, directory);
    }

    /** Returns this command with another working directory. */
    public Command in(Path workingDirectory) {
        return new Command(words, ranks, workingDirectory);
    }
}
