package io.tutti.internal.collectives.selection;

import io.tutti.internal.collectives.algorithm.Family;
import io.tutti.internal.collectives.algorithm.Parameter;
import io.tutti.internal.collectives.schedule.Collective;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Every algorithm and composition that rules can name. */
public final class Catalog {
    static final String RELEASE_GATHER = "release_gather";

    private Catalog() {}

    /** One line for each composition and each algorithm: its id, what it is, its parameters and what it needs. */
    public static List<String> listing() {
        List<String> lines = new ArrayList<>();
        for (CollectiveForm operation : CollectiveForm.ALL) {
            Collective collective = operation.collective();
            if (operation.blocking() && !collective.isNeighborhood()) {
                for (Composition composition : Composition.of(collective)) {
                    boolean ours = composition.letter(collective).isEmpty();
                    String id = ours ? operation.label() + "." + composition : composition.id(collective);
                    lines.add(line(id, "composition " + composition, composition.needs()));
                }
            }
            for (Algorithm algorithm : algorithms(operation)) {
                String id = algorithm.id();
                String parameters =
                        algorithm.tuned(List.of(), Map.of()).toString().substring(id.length());
                id = id.equals(RELEASE_GATHER) ? operation.label() + "." + id : id;
                lines.add(line(id, algorithm.family().label() + parameters, algorithm.needs()));
            }
        }
        return lines;
    }

    private static String line(String id, String what, List<Precondition> needs) {
        String needed = needs.stream().map(Precondition::toString).collect(Collectors.joining("; "));
        return "%-66s %-30s needs %s".formatted(id, what, needed.isEmpty() ? "nothing" : needed);
    }

    static List<Algorithm> algorithms(CollectiveForm operation) {
        return Reader.BY_OPERATION.getOrDefault(operation.label(), List.of());
    }

    /**
     * Finds an algorithm by its id, else by the end of its id, else by its family. Of several, one for the given kind
     * of communicator wins.
     */
    static Algorithm find(CollectiveForm operation, String name, boolean inter) {
        boolean posix = name.startsWith("MPIDI_POSIX_mpi_") && name.endsWith(RELEASE_GATHER);
        Algorithm found = null;
        int best = 0;
        for (Algorithm algorithm : algorithms(operation)) {
            boolean named = algorithm.id().equals(posix ? RELEASE_GATHER : name)
                    || algorithm.name().equals(name);
            int match = named ? 2 : algorithm.family().name().equalsIgnoreCase(name) ? 1 : 0;
            int score = match > 0 && algorithm.serves(inter) ? match + 2 : match;
            if (score > best) {
                best = score;
                found = algorithm;
            }
        }
        if (found == null) {
            List<String> names = algorithms(operation).stream()
                    .map(Algorithm::name)
                    .distinct()
                    .toList();
            throw new IllegalArgumentException(
                    "'%s' is not an algorithm of %s, which has %s".formatted(name, operation.label(), names));
        }
        return found;
    }

    static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(Catalog.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Expands {@code catalog.txt}, which describes its own form. Every rank runs this cold, hence the plain loops. */
    private static final class Reader {
        static final Map<String, List<Algorithm>> BY_OPERATION = new Reader().read();
        private final Map<String, List<Algorithm>> algorithms = new HashMap<>();

        Map<String, List<Algorithm>> read() {
            List<String> section = List.of();
            for (String line : resource("catalog.txt").split("\n", -1)) {
                List<String> words = new ArrayList<>(List.of(line.strip().split(" ", -1)));
                words.removeAll(List.of(""));
                if (line.startsWith("[")) {
                    section = words;
                } else if (!words.isEmpty() && !line.startsWith("#")) {
                    String labels = section.get(0);
                    for (String label : labels.substring(1, labels.length() - 1).split(",", -1)) {
                        expand(Collective.valueOf(label.toUpperCase(Locale.ROOT)), section.get(1), words);
                    }
                }
            }
            for (Collective collective : Collective.values()) {
                expand(collective, "allcomm", List.of("b", "nb", "nb"));
                expand(collective, "intra", List.of("s", "auto", "auto"));
                if (collective != Collective.SCAN && collective != Collective.EXSCAN) {
                    expand(collective, "inter", List.of("s", "auto", "auto"));
                }
            }
            for (Collective collective :
                    List.of(Collective.BARRIER, Collective.BCAST, Collective.REDUCE, Collective.ALLREDUCE)) {
                List<Precondition> needs = collective.isReduction()
                        ? List.of(Precondition.INTRA, Precondition.ONE_NODE, Precondition.COMMUTATIVE)
                        : List.of(Precondition.INTRA, Precondition.ONE_NODE);
                CollectiveForm operation = new CollectiveForm(collective, true);
                add(new Algorithm(RELEASE_GATHER, RELEASE_GATHER, operation, Family.RELEASE_GATHER, needs, Map.of()));
            }
            return algorithms;
        }

        private void expand(Collective collective, String kind, List<String> words) {
            Family family = Family.valueOf(words.get(2).toUpperCase(Locale.ROOT));
            for (String form : words.get(0).split("", 0)) {
                CollectiveForm operation = new CollectiveForm(collective, form.equals("b"));
                List<Precondition> needs = new ArrayList<>();
                Map<Parameter, String> variables = new EnumMap<>(Parameter.class);
                if (!kind.equals("allcomm")) {
                    needs.add(kind.equals("inter") ? Precondition.INTER : Precondition.INTRA);
                }
                if (family == Family.ALLTOALL_BLOCKED) {
                    variables.put(Parameter.BBLOCK, "MPIR_CVAR_ALLTOALL_THROTTLE");
                }
                for (String word : words.subList(3, words.size())) {
                    String[] sides = word.split("=", 2);
                    if (sides.length == 1) {
                        needs.add(Precondition.valueOf(word));
                    } else if (form.equals("g")) {
                        variables.put(
                                Parameter.valueOf(sides[0].toUpperCase(Locale.ROOT)), operation.variable(sides[1]));
                    }
                }
                String name = (form.equals("b") ? "" : form.equals("s") ? "sched_" : "gentran_").concat(words.get(1));
                String id = String.join("_", "MPIR", operation.title(), kind, name);
                add(new Algorithm(id, name, operation, family, needs, variables));
            }
        }

        private void add(Algorithm algorithm) {
            algorithms
                    .computeIfAbsent(algorithm.operation().label(), label -> new ArrayList<>())
                    .add(algorithm);
        }
    }
}
