package io.tutti.internal.runtime.settings;

import com.typesafe.config.ConfigException;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;

/**
 * A valid value of a setting.
 *
 * @param text as the user wrote it
 * @param origin where the user wrote it
 */
public record Value(String text, Object parsed, String origin) {

    static Value of(Setting<?> setting, String text, String origin) {
        String stripped = text.strip();
        try {
            return new Value(stripped, setting.type().parser().apply(stripped), origin);
        } catch (ConfigException | IllegalArgumentException e) {
            String expected = setting.type().expected();
            throw new MpiException(ErrorClass.ARG, "%s cannot be '%s': expected %s".formatted(origin, text, expected));
        }
    }
}
