package io.tutti.internal.collectives.protocol;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.selection.Rules;
import io.tutti.internal.runtime.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How a rank's collectives are set up. All ranks of a job must agree on it. */
public record CollectiveSettings(Rules rules, boolean isChecking) {

    /** Reads the settings, MPICH's variables and the files that they name, and throws if any is bad. */
    public static CollectiveSettings of(Settings settings) {
        Map<String, String> choices = new HashMap<>(settings.get(Settings.COLLECTIVES));
        String file = settings.get(Settings.RULES);
        if (!file.isEmpty()) {
            choices.put(Rules.FILE_SETTING, file);
        }
        return new CollectiveSettings(
                Rules.load(settings.environment(), choices), settings.get(Settings.CHECK_COLLECTIVES));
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
                                        Settings.RULES.variable(),
                                        Settings.COLLECTIVES.variable(),
                                        Settings.CHECK_COLLECTIVES.variable()));
            }
        }
    }
}
