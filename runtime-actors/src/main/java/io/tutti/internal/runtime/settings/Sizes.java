package io.tutti.internal.runtime.settings;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigValueFactory;

/** Reads sizes as HOCON does, for settings and options alike: 8, 64K and 64KiB, or 64kB for powers of ten. */
public final class Sizes {
    private Sizes() {}

    /** Returns the bytes, or throws an {@link IllegalArgumentException} whose message is for the user. */
    public static long parse(String text) {
        try {
            return ConfigValueFactory.fromAnyRef(text).atKey("size").getBytes("size");
        } catch (ConfigException | IllegalArgumentException e) {
            throw new IllegalArgumentException("'" + text + "' is not a size, such as 8 or 64K", e);
        }
    }
}
