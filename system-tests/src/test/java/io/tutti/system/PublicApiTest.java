package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.commons.support.ReflectionSupport;

/** What a release has made public stays. {@code public-api.txt} lists it, as {@link Signatures} writes it. */
class PublicApiTest {
    private static final Path LISTING = Path.of("src/test/resources/public-api.txt");
    private static final Path CURRENT = Path.of("target/public-api.txt");
    private static final Pattern NOT_FOR_USERS = Pattern.compile("io\\.tutti\\.(internal|samples|system)\\.");
    private static final Pattern CLASS_NAME = Pattern.compile("\\b([a-z]\\w*\\.)+[A-Z]\\w*(\\$\\w+)*");

    /** The packages that adapt Tutti to a library, and so may name its types. */
    private static final Map<String, String> LIBRARIES =
            Map.of("io.tutti.pekko", "org.apache.pekko.", "io.tutti.micrometer", "io.micrometer.");

    private static final List<Class<?>> TYPES = Stream.of("io.tutti", "mpi")
            .flatMap(root -> ReflectionSupport.streamAllClassesInPackage(
                    root,
                    Signatures::isVisible,
                    name -> !NOT_FOR_USERS.matcher(name).lookingAt()))
            .sorted(Comparator.comparing(Class::getName))
            .toList();

    @Test
    void theListingIsTheApi() throws IOException {
        List<String> current = new ArrayList<>();
        for (Class<?> type : TYPES) {
            current.add(type.getName());
            Signatures.of(type).forEach(signature -> current.add("  " + shortened(signature, type)));
        }
        Files.write(CURRENT, current);
        List<String> listed = Files.readAllLines(LISTING);

        assertThat(onlyIn(listed, current))
                .as("Programs rely on these signatures, which are gone or changed. Bring them back")
                .isEmpty();
        assertThat(onlyIn(current, listed))
                .as("These are new. If they are to stay for good, in system-tests: cp %s %s", CURRENT, LISTING)
                .isEmpty();
    }

    /** A class file names a member by its exact signature, so this is what keeps compiled programs linking. */
    @ParameterizedTest
    @MethodSource("io.tutti.system.ReleasesTest#releases")
    void theListingHasAllOfEachRelease(Path release) throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(release.resolve("programs.jar"))) {
            List<String> listed = Files.readAllLines(LISTING);
            // A method that is no longer final links as before.
            assertThat(onlyIn(Files.readAllLines(jar.getPath("public-api.txt")), listed))
                    .map(changed -> changed.replaceFirst(": final (?=.*\\()", ": "))
                    .allMatch(entriesOf(listed)::contains);
        }
    }

    @Test
    void signaturesNameOnlyPublicTypesAndTheJdk() {
        Set<String> known = TYPES.stream().map(Class::getName).collect(Collectors.toSet());
        List<String> leaks = new ArrayList<>();
        for (Class<?> type : TYPES) {
            String library = LIBRARIES.getOrDefault(type.getPackageName(), "java.");
            Stream.concat(Signatures.of(type).stream(), Signatures.relativesOf(type))
                    .forEach(signature -> CLASS_NAME
                            .matcher(signature)
                            .results()
                            .map(MatchResult::group)
                            .filter(name -> !known.contains(name) && !name.startsWith("java."))
                            .filter(name -> !name.startsWith(library))
                            .forEach(name -> leaks.add(type.getName() + " exposes " + name + " in: " + signature)));
        }
        assertThat(known)
                .contains("io.tutti.Mpi", "io.tutti.pekko.PekkoStreams", "io.tutti.testkit.MpiTest", "mpi.MPI");
        assertThat(leaks).isEmpty();
    }

    /** Drops the packages of the JDK and of the type's own API. */
    private static String shortened(String signature, Class<?> type) {
        String own = type.getPackageName().equals("mpi") ? "mpi" : "io\\.tutti";
        return signature.replaceAll("\\b(java|" + own + ")(\\.[a-z]+)*\\.", "");
    }

    private static Set<String> onlyIn(List<String> listing, List<String> other) {
        Set<String> entries = entriesOf(listing);
        entries.removeAll(entriesOf(other));
        return entries;
    }

    private static Set<String> entriesOf(List<String> listing) {
        Set<String> entries = new TreeSet<>();
        String type = "";
        for (String line : listing) {
            if (line.startsWith(" ")) {
                entries.add(type + ": " + line.strip());
            } else {
                type = line;
            }
        }
        return entries;
    }
}
