package io.tutti.internal.runtime.settings;

import java.util.Locale;

/** How the constants of enumerations are written for users. */
public final class EnumNames {
    private EnumNames() {}

    /** In lower case with dashes. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
