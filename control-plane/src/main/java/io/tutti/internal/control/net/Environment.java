package io.tutti.internal.control.net;

import java.io.IOException;
import java.util.Map;

/** Reads the environment variables that tell a process of its job. */
public final class Environment {
    private Environment() {}

    public static int number(Map<String, String> environment, String name) throws IOException {
        String value = required(environment, name);
        if (!value.matches("\\d{1,9}")) {
            throw new IOException(name + " must be a number, not '" + value + "'");
        }
        return Integer.parseInt(value);
    }

    /** Stripped, since a secret that comes from a file tends to end in a line break. */
    public static String required(Map<String, String> environment, String name) throws IOException {
        String value = environment.getOrDefault(name, "").strip();
        if (value.isEmpty()) {
            throw new IOException(name + " is not set");
        }
        return value;
    }
}
