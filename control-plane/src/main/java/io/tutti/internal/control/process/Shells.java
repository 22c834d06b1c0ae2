package io.tutti.internal.control.process;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.agrona.CloseHelper;

/** How to get a shell on another host, and how to speak to any shell. */
public final class Shells {
    private Shells() {}

    /**
     * The command that runs {@code sh} on a host. The user's remote shell is a line of shell, and the host one word.
     */
    public static List<String> open(String remoteShell, String host) {
        String line =
                remoteShell.contains("{host}") ? remoteShell.replace("{host}", "\"$0\"") : remoteShell + " \"$0\"";
        // Ctrl-C is for the caller, which ends the job in order through this very connection.
        return List.of("/bin/sh", "-c", "trap '' INT; exec " + line + " sh", host);
    }

    public static String quote(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }

    /** A script among the resources of a class. */
    public static String script(Class<?> owner, String name) throws IOException {
        try (InputStream file = Objects.requireNonNull(owner.getResourceAsStream(name))) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    /** Writes to a shell's input. If the shell has ended, its exit status and its complaint say more than an error. */
    public static void tell(Process shell, String text) {
        try {
            shell.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
            shell.getOutputStream().flush();
        } catch (IOException ended) {
            // Nobody is left to tell.
        }
    }

    /** Ends a shell's input, and returns its exit. */
    public static CompletableFuture<Process> hangUp(Process shell) {
        CloseHelper.quietClose(shell.getOutputStream());
        return shell.onExit();
    }
}
