package io.tutti.internal.data;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Objects;
import org.agrona.UnsafeApi;

/** What Tutti needs the JVM to allow. */
public final class JvmAccess {
    private static final String PACKAGE = "jdk.internal.misc";

    private JvmAccess() {}

    /** Names the missing flag. Call it before Agrona is initialised, which without the flag fails obscurely. */
    public static void check() {
        Module agrona = UnsafeApi.class.getModule();
        if (!Object.class.getModule().isExported(PACKAGE, agrona)) {
            throw new MpiException(
                    ErrorClass.OTHER,
                    "Tutti needs this JVM flag: --add-opens java.base/" + PACKAGE + "="
                            + Objects.requireNonNullElse(agrona.getName(), "ALL-UNNAMED"));
        }
    }
}
