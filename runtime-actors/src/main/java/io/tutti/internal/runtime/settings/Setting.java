package io.tutti.internal.runtime.settings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * One thing that users can set.
 *
 * @param name in lower case with dashes; the system property is {@code tutti.NAME}
 * @param fallback the default, as a user would write it
 * @param parser reads the value at a path, and throws if it is not valid
 */
public record Setting<T>(String name, String fallback, String description, BiFunction<Config, String, T> parser) {

    /** The environment variable: {@code TUTTI_} and the name, in upper case with underscores. */
    public String variable() {
        return "TUTTI_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
    }

    public String property() {
        return "tutti." + name;
    }

    T parse(String text, String origin) {
        try {
            return parser.apply(ConfigFactory.parseMap(Map.of(name, text.strip())), name);
        } catch (ConfigException | IllegalArgumentException e) {
            throw new MpiException(ErrorClass.ARG, "%s cannot be '%s'. %s".formatted(origin, text, description), e);
        }
    }
}
