package io.tutti.internal.data;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.agrona.DirectBuffer;

/** What Tutti needs the JVM to allow. */
public final class JvmAccess {
    private static final String PACKAGE = "jdk.internal.misc";

    /**
     * A module and one of its classes. Tutti's modules are automatic, so they cannot require these, and the JVM leaves
     * them out. In the shaded jar the names of the libraries' classes are relocated, and so are always found.
     */
    private static final String[][] UNDECLARED_MODULES = {
        {"jdk.unsupported", "sun.misc.Unsafe"},
        {"org.slf4j", "org.slf4j.LoggerFactory"},
        {"com.fasterxml.jackson.core", "com.fasterxml.jackson.core.JsonFactory"}
    };

    private JvmAccess() {}

    /** Names the missing flags. Call it before Agrona is initialised, which without them fails obscurely. */
    public static void check() {
        List<String> flags = new ArrayList<>();
        if (!Object.class.getModule().isExported(PACKAGE, DirectBuffer.class.getModule())) {
            flags.add("--add-opens java.base/" + PACKAGE + "=" + nameInFlags(DirectBuffer.class));
        }
        List<String> modules = JvmAccess.class.getModule().isNamed() ? missingModules() : List.of();
        if (!modules.isEmpty()) {
            flags.add("--add-modules " + String.join(",", modules));
        }
        if (!flags.isEmpty()) {
            throw new MpiException(
                    ErrorClass.OTHER,
                    "Tutti needs " + (flags.size() == 1 ? "this JVM flag: " : "these JVM flags: ")
                            + String.join(" ", flags));
        }
    }

    /** What follows the equals sign of an {@code --add-opens} that is meant for this class. */
    public static String nameInFlags(Class<?> type) {
        return Objects.requireNonNullElse(type.getModule().getName(), "ALL-UNNAMED");
    }

    private static List<String> missingModules() {
        List<String> missing = new ArrayList<>();
        for (String[] moduleAndClass : UNDECLARED_MODULES) {
            try {
                Class.forName(moduleAndClass[1], false, JvmAccess.class.getClassLoader());
            } catch (ClassNotFoundException e) {
                missing.add(moduleAndClass[0]);
            }
        }
        return missing;
    }
}
