package io.tutti.internal.control.join;

import java.util.List;
import java.util.Random;

/** What the fuzz tests do to a text. */
final class Damage {
    private static final List<String> INSERTS =
            List.of("", "", " ", "=", ".", ",", "\n", "\0", "-", "0", "7", "g", "€", "99999999999");

    private Damage() {}

    /** Replaces from one to three short stretches. */
    static String to(String text, Random random) {
        StringBuilder damaged = new StringBuilder(text);
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            int at = random.nextInt(damaged.length() + 1);
            damaged.replace(
                    at, at + random.nextInt(1 << random.nextInt(5)), INSERTS.get(random.nextInt(INSERTS.size())));
        }
        return damaged.toString();
    }
}
