package io.tutti.internal.launcher;

import io.tutti.internal.runtime.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** Open MPI's {@code --mca} parameters, as far as Tutti has their counterparts. */
final class McaOptions {
    @Option(
            names = {"--mca", "-mca"},
            arity = "2",
            paramLabel = "NAME VALUE",
            hideParamSyntax = true,
            parameterConsumer = ProgramOptions.Assignment.class,
            description = "Open MPI's parameters for the network interface and for ssh. Others draw a warning.")
    List<String> assigned = new ArrayList<>();

    /** Sets the variables that they stand for, and warns of the rest. */
    void applyTo(Map<String, String> environment) {
        Map<String, String> left = new TreeMap<>(ProgramOptions.variables(assigned));
        take(left, "btl_tcp_if_include").ifPresent(names -> environment.put(Settings.INTERFACE.variable(), names));
        // An agent may be a list such as "ssh : rsh".
        Optional<String> agent = take(left, "plm_rsh_agent", "plm_ssh_agent").map(list -> list.split(" : ", 2)[0]);
        Optional<String> arguments = take(left, "plm_rsh_args", "plm_ssh_args");
        if (agent.isPresent() || arguments.isPresent()) {
            String variable = Settings.REMOTE_SHELL.variable();
            String shell = agent.orElse(environment.getOrDefault(variable, Settings.REMOTE_SHELL.fallback()));
            environment.put(variable, (shell + " " + arguments.orElse("")).strip());
        }
        if (!left.isEmpty()) {
            System.err.println(
                    "tutti: warning: these --mca parameters have no effect: " + String.join(", ", left.keySet()));
        }
    }

    private static Optional<String> take(Map<String, String> parameters, String... synonyms) {
        return Stream.of(synonyms)
                .map(parameters::remove)
                .filter(Objects::nonNull)
                .reduce((first, last) -> last);
    }
}
