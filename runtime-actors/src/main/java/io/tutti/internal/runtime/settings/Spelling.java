package io.tutti.internal.runtime.settings;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;

/** Finds the name that a user meant. */
public final class Spelling {
    /** No name is this long, and it bounds the work. */
    private static final int COMPARED = 100;

    private Spelling() {}

    /** A name that holds the written one, or is part of it, comes before those that merely look alike. */
    public static String nearest(String written, Collection<String> names) {
        String plain = plain(written);
        return Collections.min(
                names,
                Comparator.comparing((String name) -> !isTypo(plain, name))
                        .thenComparing(name -> !plain.contains(name) && !name.contains(plain))
                        .thenComparing(name -> distance(plain, name)));
    }

    /** Whether it is more likely a mistake for that name than a name of something else. */
    static boolean resembles(String written, String name) {
        String plain = plain(written);
        return isTypo(plain, name) || plain.startsWith(name + "-") || name.startsWith(plain + "-");
    }

    private static boolean isTypo(String plain, String name) {
        return distance(plain, name) <= Math.max(2, name.length() / 3);
    }

    private static String plain(String written) {
        return written.substring(0, Math.min(written.length(), COMPARED))
                .toLowerCase(Locale.ROOT)
                .replace('_', '-')
                .replace('.', '-');
    }

    /** Levenshtein's. */
    private static int distance(String from, String to) {
        int[] row = new int[to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            int[] above = row.clone();
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = i == 0 ? j : above[j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                row[j] = i == 0 ? j : Math.min(replaced, Math.min(above[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
