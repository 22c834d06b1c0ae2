package io.tutti.internal.runtime;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import org.jspecify.annotations.Nullable;
import scala.util.Properties;

/**
 * Refuses the versions of its libraries on which Tutti cannot run. A host may bring any, and they would fail later with
 * errors that name no version. Classes are looked up by name, since a version may lack them.
 *
 * <p>It passes over a library that is absent, which the JVM names itself, and over one whose version only its jar
 * tells, if it was merged into another.
 */
public final class LibraryVersions {
    private LibraryVersions() {}

    public static void check() {
        checkScala();
        checkPekko();
        checkAeron("io.aeron.Aeron", "io.aeron.AeronVersion");
        checkAeron("io.aeron.driver.MediaDriver", "io.aeron.driver.MediaDriverVersion");
        checkAgrona();
        requireAtLeast(
                "Jackson",
                ofJar("com.fasterxml.jackson.core.JsonFactory", "Jackson-core", "com.fasterxml.jackson.core"),
                2,
                13);
    }

    /** By a class, since a host may hold the classes of one Scala before the resources of another. */
    private static void checkScala() {
        Class<?> option = find("scala.Option");
        Class<?> since213 = find("scala.collection.IterableOnce");
        if (option != null && (since213 == null || !since213.isAssignableFrom(option))) {
            throw unsupported("Scala " + Properties.versionNumberString(), "2.13");
        }
    }

    /** A host that asks only for Pekko's classic actors gets Tutti's version of the typed ones beside them. */
    private static void checkPekko() {
        String typed = ofJar("org.apache.pekko.actor.typed.Behavior", "pekko-actor-typed", "pekko.actor.typed");
        String classic = ofJar("org.apache.pekko.actor.ActorSystem", "pekko-actor", "pekko.actor");
        if (typed != null && classic != null && !typed.equals(classic)) {
            throw unsupported("pekko-actor " + classic + " beside pekko-actor-typed " + typed, "one version of both");
        }
    }

    /** Tutti extends classes of the driver, which change from one minor version to the next. */
    private static void checkAeron(String mainClass, String versionClass) {
        if (find(mainClass) == null) {
            return;
        }
        String version = find(versionClass) == null ? "older than 1.44" : constant(versionClass, "VERSION");
        if (!version.startsWith("1.49.")) {
            throw unsupported("Aeron " + version, "1.49.x");
        }
    }

    private static void checkAgrona() {
        requireAtLeast("Agrona", ofJar("org.agrona.DirectBuffer", "Agrona", "org.agrona"), 2, 2);
        if (find("org.agrona.DirectBuffer") != null && find("org.agrona.UnsafeApi") == null) {
            throw unsupported("Agrona 1", "2.2 or later");
        }
    }

    private static void requireAtLeast(String library, @Nullable String version, int major, int minor) {
        if (version != null) {
            String[] numbers = version.replace('-', '.').split("\\.", -1);
            int order = Integer.compare(Integer.parseInt(numbers[0]), major);
            if (order < 0 || (order == 0 && Integer.parseInt(numbers[1]) < minor)) {
                throw unsupported(library + " " + version, major + "." + minor + " or later");
            }
        }
    }

    private static MpiException unsupported(String found, String needed) {
        return new MpiException(
                ErrorClass.OTHER,
                "Tutti cannot run on " + found + ": it needs " + needed
                        + ", so depend on io.tutti:tutti-shaded, which has its own libraries");
    }

    /** The manifest's title, or the module's name, tells the library's own jar from one into which it was merged. */
    private static @Nullable String ofJar(String className, String title, String module) {
        Class<?> type = find(className);
        if (type != null && module.equals(type.getModule().getName())) {
            return type.getModule().getDescriptor().rawVersion().orElse(null);
        }
        return type != null && title.equals(type.getPackage().getImplementationTitle())
                ? type.getPackage().getImplementationVersion()
                : null;
    }

    private static @Nullable Class<?> find(String className) {
        try {
            return Class.forName(className, false, LibraryVersions.class.getClassLoader());
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    /** The compiler would put in the value that it saw. */
    private static String constant(String className, String field) {
        try {
            return String.valueOf(Class.forName(className).getField(field).get(null));
        } catch (ReflectiveOperationException e) {
            throw new MpiException(ErrorClass.OTHER, "cannot read " + className + "." + field, e);
        }
    }
}
