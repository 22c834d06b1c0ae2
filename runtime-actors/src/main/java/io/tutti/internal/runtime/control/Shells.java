package io.tutti.internal.runtime.control;

import java.util.List;

/** How to get a shell on another host, and how to speak to it. */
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
}
