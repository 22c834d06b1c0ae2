package io.tutti.internal.collectives.selection;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The compositions and algorithms that variables, settings or a caller force, ahead of any rules. */
final class Overrides {
    /** What happens when a call does not meet the needs of a forced choice. */
    enum Fallback {
        SILENT,
        PRINT,
        ERROR
    }

    /** A forced choice, and the words for who forced it. */
    record Forced(RuleTarget target, String by) {}

    private final Map<String, String> environment;
    private final Map<String, Forced> forced = new TreeMap<>();
    private Fallback fallback = Fallback.SILENT;

    Overrides(Map<String, String> environment) {
        this.environment = environment;
    }

    Fallback fallback() {
        return fallback;
    }

    @Nullable
    Forced composition(CollectiveForm operation) {
        return forced.get(operation.label());
    }

    @Nullable
    Forced algorithm(CollectiveForm operation, boolean inter) {
        return forced.get(key(operation, inter));
    }

    /** These overrides with a caller's choice for one operation, which must suit the call. */
    Overrides with(CollectiveForm operation, boolean inter, Choice choice) {
        Overrides copy = new Overrides(environment);
        copy.forced.putAll(forced);
        copy.fallback = Fallback.ERROR;
        String by = "the caller";
        checked("the choice", choice.toString(), text -> {
            if (!choice.algorithm().isBlank()) {
                copy.forced.put(key(operation, inter), new Forced(parse(operation, inter, choice.algorithm()), by));
                copy.forceComposition(operation, "flat", by);
            }
            if (!choice.composition().isBlank()) {
                copy.forceComposition(operation, choice.composition(), by);
            }
        });
        return copy;
    }

    void readVariables() {
        variable("MPIR_CVAR_COLLECTIVE_FALLBACK", this::setFallback);
        String all = "MPIR_CVAR_DEVICE_COLLECTIVES";
        variable(all, text -> oneOf(text, "all", "none", "percoll"));
        String device = environment.getOrDefault(all, "").strip().toLowerCase(Locale.ROOT);
        for (CollectiveForm operation : CollectiveForm.ALL) {
            if (device.equals("none")) {
                forceComposition(operation, "flat", all);
            }
            String own = operation.variable("DEVICE_COLLECTIVE");
            variable(own, text -> {
                boolean off = oneOf(text, "true", "false", "1", "0", "yes", "no", "on", "off") % 2 == 1;
                if (off && !device.equals("all")) {
                    forceComposition(operation, "flat", own);
                }
            });
            readParameters(operation);
            for (boolean inter : List.of(false, true)) {
                String name = operation.variable(inter ? "INTER_ALGORITHM" : "INTRA_ALGORITHM");
                variable(name, text -> {
                    if (!text.equalsIgnoreCase("auto") && !forceAlgorithm(operation, inter, text, name)) {
                        throw new IllegalArgumentException("that algorithm is for the other kind of communicator");
                    }
                });
            }
        }
    }

    /** Checks each value here, where its variable can be named. */
    private void readParameters(CollectiveForm operation) {
        for (Algorithm algorithm : Catalog.algorithms(operation)) {
            algorithm.variables().forEach((parameter, name) -> variable(name, parameter::parse));
        }
    }

    void readSettings(Map<String, String> settings) {
        // Sorted, a collective's composition comes after its algorithm, and replaces the flat one that this implies.
        new TreeMap<>(settings).forEach((name, value) -> checked(name, value, text -> readSetting(name, text)));
    }

    private void readSetting(String name, String text) {
        String by = "the setting " + name;
        String label = name.substring(0, Math.max(0, name.indexOf('.')));
        if (name.equals("fallback")) {
            setFallback(text);
        } else if (name.equals(label + ".composition")) {
            CollectiveForm operation = CollectiveForm.named(label);
            if (!text.equals("auto")) {
                forceComposition(operation, text, by);
            }
        } else if (name.equals(label + ".algorithm")) {
            CollectiveForm operation = CollectiveForm.named(label);
            if (!text.equals("auto")) {
                forceAlgorithm(operation, true, text, by);
                if (forceAlgorithm(operation, false, text, by)) {
                    forceComposition(operation, "flat", by);
                }
            }
        } else if (!name.equals(Rules.FILE_SETTING)) {
            throw new IllegalArgumentException(
                    "no such setting; there are rules, fallback, COLLECTIVE.algorithm and COLLECTIVE.composition");
        }
    }

    void describe(StringBuilder text) {
        text.append(fallback);
        forced.forEach((key, choice) -> text.append(key).append(choice.target()));
    }

    private void setFallback(String text) {
        fallback = Fallback.values()[oneOf(text, "silent", "print", "error")];
    }

    private void forceComposition(CollectiveForm operation, String name, String by) {
        forced.put(operation.label(), new Forced(Composition.named(operation.collective(), name), by));
    }

    /** Returns false, and forces nothing, if the algorithm is for the other kind of communicator. */
    private boolean forceAlgorithm(CollectiveForm operation, boolean inter, String text, String by) {
        TunedAlgorithm tuned = parse(operation, inter, text);
        boolean serves = tuned.algorithm().serves(inter);
        if (serves) {
            forced.put(key(operation, inter), new Forced(tuned, by));
        }
        return serves;
    }

    private TunedAlgorithm parse(CollectiveForm operation, boolean inter, String text) {
        List<String> words = List.of(text.strip().split("[\\s,]+", -1));
        return Catalog.find(operation, words.get(0), inter).tuned(words.subList(1, words.size()), environment);
    }

    private static String key(CollectiveForm operation, boolean inter) {
        return operation.label().concat(inter ? " inter" : " intra");
    }

    private static int oneOf(String text, String... words) {
        int index = List.of(words).indexOf(text.toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw new IllegalArgumentException("the value must be one of " + List.of(words));
        }
        return index;
    }

    private void variable(String name, Consumer<String> reader) {
        checked(name, environment.getOrDefault(name, ""), reader);
    }

    /** Hands a value that is not empty to its reader, and names both in any complaint. */
    private static void checked(String name, String value, Consumer<String> reader) {
        try {
            if (!value.isBlank()) {
                reader.accept(value.strip());
            }
        } catch (IllegalArgumentException e) {
            throw new MpiException(ErrorClass.ARG, "%s = '%s': %s".formatted(name, value, e.getMessage()), e);
        }
    }
}
