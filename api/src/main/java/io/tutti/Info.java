package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hints, as pairs of strings in the order in which they were added. Immutable. Unknown hints are kept and ignored. */
public final class Info {
    /** The most characters in a key. */
    public static final int MAX_KEY_LENGTH = 255;

    /** The most characters in a value. */
    public static final int MAX_VALUE_LENGTH = 1024;

    /** No hints. */
    public static final Info EMPTY = new Info(Map.of());

    private final Map<String, String> hints;

    private Info(Map<String, String> hints) {
        this.hints = Collections.unmodifiableMap(hints);
    }

    /** Returns one hint. */
    public static Info of(String key, String value) {
        return EMPTY.with(key, value);
    }

    /** Returns these hints with one added or replaced. */
    public Info with(String key, String value) {
        checkLength(key, "key", 1, MAX_KEY_LENGTH, ErrorClass.INFO_KEY);
        checkLength(value, "value of " + key, 0, MAX_VALUE_LENGTH, ErrorClass.INFO_VALUE);
        return withAll(new Info(Map.of(key, value)));
    }

    /** Returns these hints with others added or replaced. */
    public Info withAll(Info others) {
        Map<String, String> changed = new LinkedHashMap<>(hints);
        changed.putAll(Arguments.present(others, "info", ErrorClass.INFO).hints);
        return new Info(changed);
    }

    /** Returns these hints less one, which must be among them. */
    public Info without(String key) {
        Map<String, String> changed = new LinkedHashMap<>(hints);
        if (changed.remove(key) == null) {
            throw new MpiException(ErrorClass.INFO_NOKEY, "there is no key " + key + " in " + this);
        }
        return new Info(changed);
    }

    /** Returns the value under a key. */
    public Optional<String> get(String key) {
        return Optional.ofNullable(hints.get(Arguments.present(key, "key", ErrorClass.INFO_KEY)));
    }

    /** Returns all hints, unmodifiable. */
    public Map<String, String> asMap() {
        return hints;
    }

    private static void checkLength(String text, String role, int min, int max, ErrorClass errorClass) {
        int length = Arguments.present(text, role, errorClass).length();
        if (length < min || length > max) {
            throw new MpiException(
                    errorClass, "the %s has %d characters, but must have %d to %d".formatted(role, length, min, max));
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Info info && hints.equals(info.hints);
    }

    @Override
    public int hashCode() {
        return hints.hashCode();
    }

    @Override
    public String toString() {
        return hints.toString();
    }
}
