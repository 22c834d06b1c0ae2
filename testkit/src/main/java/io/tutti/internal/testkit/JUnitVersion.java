package io.tutti.internal.testkit;

import java.util.Objects;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;

/** Refuses a JUnit that is too old, which would else fail later with a missing class or method. */
final class JUnitVersion {
    /** New in 5.12. A jar need not state its version. */
    private static final String NEWEST_NEEDED = "org.junit.jupiter.api.extension.TestInstantiationAwareExtension";

    private JUnitVersion() {}

    static void check() {
        try {
            Class.forName(NEWEST_NEEDED, false, Extension.class.getClassLoader());
        } catch (ClassNotFoundException old) {
            throw new ExtensionConfigurationException(
                    "@MpiTest needs JUnit Jupiter 5.12 or later, but the class path has "
                            + Objects.requireNonNullElse(
                                    Extension.class.getPackage().getImplementationVersion(), "an older one"));
        }
    }
}
