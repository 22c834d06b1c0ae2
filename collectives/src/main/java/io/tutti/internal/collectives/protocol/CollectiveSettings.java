package io.tutti.internal.collectives.protocol;

import com.typesafe.config.Config;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.selection.Rules;
import io.tutti.internal.runtime.settings.Setting;
import io.tutti.internal.runtime.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How a rank's collectives are set up. All ranks of a job must agree on it. */
public record CollectiveSettings(Rules rules, boolean isChecking) {

    public static final Setting<String> RULES = new Setting<>(
            "rules", "", "A file of rules that choose collective algorithms, Tutti's or MPICH's.", Config::getString);

    public static final Setting<Map<String, String>> CHOICES = new Setting<>(
            "collectives",
            "",
            "Forced choices, such as 'bcast.algorithm=binomial; allreduce.composition=flat; fallback=error'.",
            CollectiveSettings::choices);

    public static final Setting<Boolean> CHECK = new Setting<>(
            "check-collectives",
            "false",
            "Whether ranks compare their arguments before each collective: true or false.",
            Config::getBoolean);

    /** Reads the settings, MPICH's variables and the files that they name, and throws if any is bad. */
    public static CollectiveSettings of(Settings settings) {
        Map<String, String> choices = new HashMap<>(settings.get(CHOICES));
        String file = settings.get(RULES);
        if (!file.isEmpty()) {
            choices.put(Rules.FILE_SETTING, file);
        }
        return new CollectiveSettings(Rules.load(settings.environment(), choices), settings.get(CHECK));
    }

    private static Map<String, String> choices(Config config, String path) {
        Map<String, String> choices = new HashMap<>();
        for (String entry : config.getString(path).split(";", -1)) {
            String[] sides = entry.split("=", 2);
            if (!entry.isBlank() && (sides.length < 2 || choices.put(sides[0].strip(), sides[1]) != null)) {
                throw new IllegalArgumentException("'" + entry + "' has no value, or is not the first for its name");
            }
        }
        return choices;
    }

    /** What a rank tells the others at the start. */
    public String digest() {
        return "rules with checksum " + rules.digest() + (isChecking ? " and the checking mode" : "");
    }

    /** Throws, alike on every rank, unless the digests of all ranks are equal. */
    public static void checkAlike(List<String> digests) {
        for (int rank = 1; rank < digests.size(); rank++) {
            if (!digests.get(rank).equals(digests.get(0))) {
                throw new MpiException(
                        ErrorClass.NOT_SAME,
                        "rank 0 has %s, but rank %d has %s; give all ranks the same %s file, %s, %s and MPIR_CVAR_*"
                                .formatted(
                                        digests.get(0),
                                        rank,
                                        digests.get(rank),
                                        RULES.variable(),
                                        CHOICES.variable(),
                                        CHECK.variable()));
            }
        }
    }
}
