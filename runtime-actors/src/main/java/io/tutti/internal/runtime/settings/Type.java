package io.tutti.internal.runtime.settings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigValueFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/**
 * The values that a setting can have.
 *
 * @param expected says to a user what is valid
 * @param choices the names of an enumeration; empty for other kinds
 * @param parser throws an {@link IllegalArgumentException} or a {@code ConfigException} if the text is not valid
 */
public record Type<T>(Kind kind, String expected, List<String> choices, Function<String, T> parser) {
    private static final String PATH = "value";

    /** The longest duration whose nanoseconds can safely be added to a clock's. */
    private static final int MAX_DAYS = 10_000;

    public static final Type<String> TEXT = of(Kind.TEXT, "text", text -> text);

    public static final Type<Boolean> BOOLEAN = of(
            Kind.BOOLEAN,
            "true or false",
            text -> hocon(text.toLowerCase(Locale.ROOT)).getBoolean(PATH));

    public static final Type<Long> BYTES = of(Kind.BYTES, "a size such as 64MiB", Sizes::parse);

    /** The first and the last. */
    static final Type<List<Integer>> PORTS = of(Kind.TEXT, "a port or a range such as 50000-50100", Type::ports);

    static final Type<Map<String, String>> ENTRIES =
            of(Kind.TEXT, "NAME=VALUE entries with semicolons between, each name once", Type::entries);

    /** What a tool needs to know to show a value, or to offer one. */
    public enum Kind {
        BOOLEAN,
        BYTES,
        DURATION,
        ENUMERATION,
        TEXT
    }

    private static <T> Type<T> of(Kind kind, String expected, Function<String, T> parser) {
        return new Type<>(kind, expected, List.of(), parser);
    }

    /** HOCON would take a bare number for milliseconds, which nobody means here. */
    static Type<Duration> duration(String least) {
        return of(Kind.DURATION, "a duration with its unit, from " + least + " to " + MAX_DAYS + "d", text -> {
            Duration duration = hocon(text).getDuration(PATH);
            require(Character.isLetter(text.charAt(text.length() - 1)));
            require(duration.compareTo(hocon(least).getDuration(PATH)) >= 0 && duration.toDays() <= MAX_DAYS);
            return duration;
        });
    }

    /** The choices, in any case. {@code valueOf} gets one in upper case. */
    static <T> Type<T> enumeration(Function<String, T> valueOf, String... choices) {
        List<String> names = List.of(choices);
        int last = names.size() - 1;
        String expected = String.join(", ", names.subList(0, last)) + " or " + names.get(last);
        return new Type<>(Kind.ENUMERATION, expected, names, text -> {
            require(names.contains(text.toLowerCase(Locale.ROOT)));
            return valueOf.apply(text.toUpperCase(Locale.ROOT));
        });
    }

    private static List<Integer> ports(String text) {
        String[] ends = text.split("\\s*[-:]\\s*", 2);
        int first = Integer.parseInt(ends[0]);
        int last = Integer.parseInt(ends[ends.length - 1]);
        require(first <= last && last <= 0xFFFF && (first != 0 || last == 0));
        return List.of(first, last);
    }

    private static Map<String, String> entries(String text) {
        Map<String, String> entries = new HashMap<>();
        for (String entry : text.split(";", -1)) {
            String[] sides = entry.split("=", 2);
            require(entry.isBlank() || (sides.length == 2 && entries.put(sides[0].strip(), sides[1]) == null));
        }
        return Map.copyOf(entries);
    }

    private static Config hocon(String text) {
        return ConfigValueFactory.fromAnyRef(text).atKey(PATH);
    }

    private static void require(boolean isValid) {
        if (!isValid) {
            throw new IllegalArgumentException();
        }
    }
}
