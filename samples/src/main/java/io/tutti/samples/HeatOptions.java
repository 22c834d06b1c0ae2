package io.tutti.samples;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The command line of {@link Heat}. What is wrong with it is an {@link IllegalArgumentException}. */
final class HeatOptions {
    static final String USAGE = "heat [--size CELLS] [--tolerance DEGREES] [--steps MOST] [--png FILE]\n"
            + "            [--checkpoint FILE] [--every STEPS] [--restart FILE]";

    final Optional<Integer> size;
    final double tolerance;
    final int steps;
    final Optional<Path> png;
    final Optional<Path> checkpoint;
    final int every;
    final Optional<Path> restart;

    private final Map<String, String> unread = new HashMap<>();

    HeatOptions(String... args) {
        for (int i = 0; i < args.length; i += 2) {
            unread.put(args[i], i + 1 < args.length ? args[i + 1] : "");
        }
        size = take("--size").map(text -> whole("--size", text, 1, Heat.MAX_SIZE));
        tolerance = take("--tolerance").map(HeatOptions::degrees).orElse(0.01);
        steps = take("--steps")
                .map(text -> whole("--steps", text, 0, Integer.MAX_VALUE))
                .orElse(1_000_000);
        png = take("--png").map(Path::of);
        checkpoint = take("--checkpoint").map(Path::of);
        every = take("--every")
                .map(text -> whole("--every", text, 1, Integer.MAX_VALUE))
                .orElse(1000);
        restart = take("--restart").map(Path::of);
        if (!unread.isEmpty()) {
            throw new IllegalArgumentException("unknown option " + String.join(", ", unread.keySet()));
        }
    }

    private Optional<String> take(String option) {
        String value = unread.remove(option);
        if ("".equals(value)) {
            throw new IllegalArgumentException(option + " needs a value");
        }
        return Optional.ofNullable(value);
    }

    private static int whole(String option, String text, int least, int most) {
        return (int) Usage.parse(text, least, most)
                .orElseThrow(() -> new IllegalArgumentException(
                        option + " must be from " + least + " to " + most + ", not '" + text + "'"));
    }

    private static double degrees(String text) {
        try {
            return new BigDecimal(text).doubleValue(); // which, unlike parseDouble, refuses NaN
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("--tolerance must be a number, not '" + text + "'", e);
        }
    }
}
