package io.tutti.internal.testkit;

import io.tutti.internal.runtime.settings.Settings;
import io.tutti.testkit.MpiTest;
import io.tutti.testkit.MpiTest.Mode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * The job that a test asks for.
 *
 * @param nodes the node of each rank
 * @param overrides Tutti's settings, by name
 */
record JobSpec(Mode mode, List<Integer> nodes, Map<String, String> overrides, List<String> jvmOptions) {
    private static final int MAX_RANKS = 256;

    /** One for each rank count of the annotations on and around a test or a class. */
    static List<JobSpec> of(ExtensionContext context) {
        Mode mode = Mode.PROCESSES;
        int[] counts = {2};
        int nodes = 1;
        Map<String, String> overrides = new HashMap<>();
        List<String> jvmOptions = new ArrayList<>();
        for (MpiTest test : outermostFirst(context)) {
            mode = test.mode() == Mode.INHERIT ? mode : test.mode();
            counts = test.ranks().length == 0 ? counts : test.ranks();
            nodes = test.nodes() == 0 ? nodes : test.nodes();
            Stream.of(test.settings()).forEach(setting -> put(setting, overrides));
            if (!test.transport().isEmpty()) {
                overrides.put(Settings.TRANSPORT.name(), test.transport());
            }
            jvmOptions.addAll(List.of(test.jvmOptions()));
        }
        // A mistake fails the test here, whether or not its ranks get as far as a job.
        Settings.ofProcess().with(overrides);
        List<JobSpec> specs = new ArrayList<>();
        for (int count : counts) {
            specs.add(new JobSpec(mode, spread(count, nodes), Map.copyOf(overrides), List.copyOf(jvmOptions)));
        }
        return specs;
    }

    private static Deque<MpiTest> outermostFirst(ExtensionContext innermost) {
        Deque<MpiTest> annotations = new ArrayDeque<>();
        Stream.iterate(
                        innermost,
                        Objects::nonNull,
                        context -> context.getParent().orElse(null))
                .flatMap(context -> context.getElement().stream())
                .distinct()
                .forEach(element ->
                        AnnotationSupport.findAnnotation(element, MpiTest.class).ifPresent(annotations::push));
        return annotations;
    }

    private static void put(String setting, Map<String, String> overrides) {
        String[] parts = setting.split("=", 2);
        if (parts.length < 2) {
            throw new ExtensionConfigurationException("@MpiTest: a setting is name=value, not '" + setting + "'");
        }
        overrides.put(parts[0].strip(), parts[1].strip());
    }

    private static List<Integer> spread(int ranks, int nodes) {
        if (ranks < 1 || ranks > MAX_RANKS) {
            throw new ExtensionConfigurationException(
                    "@MpiTest: ranks must be from 1 to " + MAX_RANKS + ", not " + ranks);
        }
        if (nodes < 1) {
            throw new ExtensionConfigurationException("@MpiTest: nodes must be at least 1, not " + nodes);
        }
        return IntStream.range(0, ranks)
                .mapToObj(rank -> rank * Math.min(nodes, ranks) / ranks)
                .toList();
    }

    int ranks() {
        return nodes.size();
    }

    boolean hasThreads() {
        return mode == Mode.THREADS;
    }

    /** Those of this JVM, with the test's own on top. */
    Settings settings() {
        return Settings.ofProcess().with(overrides);
    }

    /** Those of this JVM, with the test's settings on top. */
    Map<String, String> systemProperties() {
        Map<String, String> all = new HashMap<>();
        System.getProperties().stringPropertyNames().forEach(name -> all.put(name, System.getProperty(name, "")));
        overrides.forEach((name, value) -> all.put(Settings.named(name).property(), value));
        return all;
    }

    /** Whether the same processes can serve both, one after the other. */
    boolean hasProcessesLike(JobSpec other) {
        return !hasThreads() && mode == other.mode && ranks() == other.ranks() && jvmOptions.equals(other.jvmOptions);
    }

    String label(int rank) {
        return "rank " + rank + " of " + ranks();
    }
}
