package io.tutti.internal.data;

import io.tutti.buffer.ObjectPolicy;
import io.tutti.buffer.ObjectType;
import io.tutti.error.MpiException;
import java.util.List;
import java.util.regex.Pattern;

/** Sends objects through one codec, as a rank would to itself. */
final class Copies {
    static final ObjectCodec CODEC = new ObjectCodec();

    private static final Pattern PACKAGE = Pattern.compile("\"([\\w.]*)\"");
    private static final Pattern LITERAL = Pattern.compile("([\\w.]+)\\.class");

    private Copies() {}

    static byte[] encode(Object value) {
        return CODEC.encode(value, ObjectPolicy.DEFAULT);
    }

    static <T> T decode(byte[] bytes, Class<T> expected, ObjectPolicy policy) {
        return CODEC.decode(bytes, ObjectType.of(expected), policy);
    }

    static <T> T copy(Object value, Class<T> expected) {
        return decode(encode(value), expected, ObjectPolicy.DEFAULT);
    }

    /** Expects {@code Object}. If the allow-list refuses the value, makes the call that the refusal names, once. */
    static Object copyAsAdvised(Object value) {
        byte[] bytes = encode(value);
        try {
            return decode(bytes, Object.class, ObjectPolicy.DEFAULT);
        } catch (MpiException refusal) {
            String advice = refusal.getMessage();
            if (!advice.contains("call setObjectPolicy(objectPolicy().allow")) {
                throw refusal;
            }
            List<String> literals = namesIn(advice, LITERAL);
            ObjectPolicy advised = ObjectPolicy.DEFAULT
                    .allowPackages(namesIn(advice, PACKAGE).toArray(String[]::new))
                    .allow(type -> literals.contains(String.valueOf(type.getCanonicalName())));
            return decode(bytes, Object.class, advised);
        }
    }

    private static List<String> namesIn(String advice, Pattern name) {
        return name.matcher(advice).results().map(match -> match.group(1)).toList();
    }
}
