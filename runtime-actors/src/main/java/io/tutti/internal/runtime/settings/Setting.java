package io.tutti.internal.runtime.settings;

import java.util.Locale;

/**
 * One thing that users can set. The API, the command line and the manual all describe it from here.
 *
 * @param name in lower case with dashes
 * @param fallback the default, as a user would write it
 */
public record Setting<T>(
        String name,
        Type<T> type,
        String fallback,
        Category category,
        Scope scope,
        Verbosity verbosity,
        String description) {

    static final String VARIABLE_PREFIX = "TUTTI_";
    static final String PROPERTY_PREFIX = "tutti.";

    /** Who may change a setting once the rank has started. The code that uses a writable one reads it each time. */
    public enum Scope {
        READ_ONLY,
        LOCAL
    }

    /** The environment variable: {@code TUTTI_} and the name, in upper case with underscores. */
    public String variable() {
        return VARIABLE_PREFIX + name.toUpperCase(Locale.ROOT).replace('-', '_');
    }

    public String property() {
        return PROPERTY_PREFIX + name;
    }
}
