package io.tutti.internal.collectives.selection;

import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** All that decides which composition and algorithm a call takes: overrides, the user's files, the built-in rules. */
public final class Rules {
    /** The setting that names a rules file, Tutti's or MPICH's. */
    public static final String FILE_SETTING = "rules";

    private final Overrides overrides;
    private final Map<RuleTree.Kind, RuleTree> builtIn;
    private final Map<RuleTree.Kind, RuleTree> files = new EnumMap<>(RuleTree.Kind.class);

    private Rules(Map<String, String> variables, Map<String, String> settings) {
        overrides = new Overrides(variables);
        if (!variables.isEmpty()) {
            overrides.readVariables();
        }
        if (!settings.isEmpty()) {
            overrides.readSettings(settings);
        }
        byte[] json = Catalog.resource("built-in-rules.json").getBytes(StandardCharsets.UTF_8);
        builtIn = new RulesReader("the built-in rules", variables).read(json, null);
        read(variables.get("MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE"), RuleTree.Kind.ALGORITHMS, variables);
        read(variables.get("MPIR_CVAR_CH4_COLL_SELECTION_TUNING_JSON_FILE"), RuleTree.Kind.COMPOSITIONS, variables);
        read(
                variables.get("MPIR_CVAR_CH4_POSIX_COLL_SELECTION_TUNING_JSON_FILE"),
                RuleTree.Kind.NODE_ALGORITHMS,
                variables);
        read(settings.get(FILE_SETTING), null, variables);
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
        StringBuilder text = new StringBuilder();
        overrides.describe(text);
        for (Map<RuleTree.Kind, RuleTree> trees : List.of(files, builtIn)) {
            for (Map.Entry<RuleTree.Kind, RuleTree> tree : trees.entrySet()) {
                tree.getValue().describe(text.append(tree.getKey()));
            }
        }
        CRC32 checksum = new CRC32();
        checksum.update(text.toString().getBytes(StandardCharsets.UTF_8));
        return Long.toHexString(checksum.getValue());
    }

    Overrides overrides() {
        return overrides;
    }

    @Nullable
    RuleTree file(RuleTree.Kind kind) {
        return files.get(kind);
    }

    RuleTree builtInTree(RuleTree.Kind kind) {
        return Objects.requireNonNull(builtIn.get(kind));
    }
}
