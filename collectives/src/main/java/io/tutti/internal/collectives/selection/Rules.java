package io.tutti.internal.collectives.selection;

import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** All that decides which composition and algorithm a call takes: overrides, the user's files, the built-in rules. */
public final class Rules {
    /** The setting that names a rules file, Tutti's or MPICH's. */
    public static final String FILE_SETTING = "rules";

    private static final String BUILT_IN = "built-in-rules.json";

    private final Overrides overrides;
    /** The built-in rules, where variables may have changed their parameters. */
    private final @Nullable Map<RuleTree.Kind, RuleTree> tuned;

    private final Map<RuleTree.Kind, RuleTree> files = new EnumMap<>(RuleTree.Kind.class);

    private Rules(Map<String, String> variables, Map<String, String> settings) {
        overrides = new Overrides(variables);
        if (!variables.isEmpty()) {
            overrides.readVariables();
        }
        if (!settings.isEmpty()) {
            overrides.readSettings(settings);
        }
        tuned = variables.isEmpty() ? null : readBuiltIn(variables);
        read(variables.get("MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE"), RuleTree.Kind.ALGORITHMS, variables);
        read(variables.get("MPIR_CVAR_CH4_COLL_SELECTION_TUNING_JSON_FILE"), RuleTree.Kind.COMPOSITIONS, variables);
        read(
                variables.get("MPIR_CVAR_CH4_POSIX_COLL_SELECTION_TUNING_JSON_FILE"),
                RuleTree.Kind.NODE_ALGORITHMS,
                variables);
        read(settings.get(FILE_SETTING), null, variables);
    }

    /** The built-in rules as they stand are read once in a JVM, when they are first needed. */
    private static final class Plain {
        static final Map<RuleTree.Kind, RuleTree> TREES = readBuiltIn(Map.of());
    }

    private static Map<RuleTree.Kind, RuleTree> readBuiltIn(Map<String, String> variables) {
        byte[] json = Catalog.resource(BUILT_IN).getBytes(StandardCharsets.UTF_8);
        return new RulesReader("the built-in rules", variables).read(json, null);
    }

    /** Tutti's own rules, with no variable or setting applied. */
    public static Rules builtIn() {
        return load(Map.of(), Map.of());
    }

    /**
     * Loads the rules, and any files that they name. A setting wins over a variable; an empty value is no value.
     *
     * @param environment environment variables, of which those named {@code MPIR_CVAR_*} count
     * @param settings any of {@code rules} (a path), {@code fallback} (silent, print or error), and for a collective
     *     such as {@code ibcast}, {@code ibcast.algorithm} and {@code ibcast.composition}, as in a {@link Choice}
     * @throws MpiException that names the bad variable or setting, or the file and line, and the cause
     */
    public static Rules load(Map<String, String> environment, Map<String, String> settings) {
        Map<String, String> variables = new HashMap<>();
        for (Map.Entry<String, String> variable : environment.entrySet()) {
            if (variable.getKey().startsWith("MPIR_CVAR_")) {
                variables.put(variable.getKey(), variable.getValue());
            }
        }
        return new Rules(variables, settings);
    }

    private void read(@Nullable String path, RuleTree.@Nullable Kind kind, Map<String, String> variables) {
        if (path != null && !path.isBlank()) {
            files.putAll(new RulesReader(path, variables).readFile(kind));
        }
    }

    /** A checksum for ranks to compare. It covers what the rules say, not where they came from or how they look. */
    public String digest() {
        StringBuilder text = new StringBuilder(Catalog.resource(BUILT_IN));
        overrides.describe(text);
        text.append(describe(files));
        if (tuned != null && !describe(tuned).equals(describe(Plain.TREES))) {
            text.append(describe(tuned));
        }
        CRC32 checksum = new CRC32();
        checksum.update(text.toString().getBytes(StandardCharsets.UTF_8));
        return Long.toHexString(checksum.getValue());
    }

    private static String describe(Map<RuleTree.Kind, RuleTree> trees) {
        StringBuilder text = new StringBuilder();
        trees.forEach((kind, tree) -> tree.describe(text.append(kind)));
        return text.toString();
    }

    Overrides overrides() {
        return overrides;
    }

    @Nullable
    RuleTree file(RuleTree.Kind kind) {
        return files.get(kind);
    }

    RuleTree builtInTree(RuleTree.Kind kind) {
        return Objects.requireNonNull((tuned == null ? Plain.TREES : tuned).get(kind));
    }
}
