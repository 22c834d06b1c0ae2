package io.tutti.internal.launcher.program;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * Options that give the JIT compilers of a rank less to do. A job fills its cores, so all that they do is taken from
 * the program. The user's own options come later on the command line, and so win.
 */
final class JitOptions {
    private static final String COMMANDS = "compiler-commands.txt";

    /**
     * C2 waits for three times the usual number of calls, which a method of the start does not reach. The threshold
     * for a loop's iterations stays at its 40,000, so a kernel is not held up.
     */
    private static final List<String> THRESHOLDS =
            List.of("-XX:Tier4InvocationThreshold=15000", "-XX:Tier4CompileThreshold=40000");

    private JitOptions() {}

    /** Returns the options, and puts the file that they name into {@code scratch}. */
    static List<String> write(Path scratch) throws IOException {
        Path file = scratch.resolve(COMMANDS);
        if (!Files.exists(file)) {
            try (InputStream commands = Objects.requireNonNull(JitOptions.class.getResourceAsStream(COMMANDS))) {
                Files.copy(commands, file);
            }
        }
        return Program.join(THRESHOLDS, List.of("-XX:CompileCommandFile=" + file));
    }
}
