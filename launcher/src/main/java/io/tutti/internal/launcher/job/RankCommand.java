package io.tutti.internal.launcher.job;

import io.tutti.internal.launcher.program.Program;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What one rank runs, and how.
 *
 * @param directory where it runs; empty for the launcher's directory or, on a host that lacks it, the home
 */
public record RankCommand(Program program, List<String> jvmOptions, Map<String, String> environment, String directory)
        implements Serializable {

    public RankCommand(Program program) {
        this(program, List.of(), Map.of(), "");
    }
}
