package io.tutti.internal.launcher.job;

import io.tutti.internal.launcher.LaunchException;
import io.tutti.internal.launcher.hosts.Binding;
import io.tutti.internal.launcher.hosts.Processor;
import io.tutti.internal.launcher.program.Programs;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Carries out a {@link Binding} on this machine. The whole process is bound from its start, and so is its memory. */
final class Affinities {
    private final Binding binding;
    private final List<Processor> machine;

    Affinities(Binding binding, String host) throws IOException {
        this.binding = binding;
        if (isBinding() && !Programs.isCommand("taskset")) {
            throw new LaunchException("binding ranks takes the command taskset, which " + host + " lacks");
        }
        machine = isBinding() ? Processor.allowed() : List.of();
    }

    private boolean isBinding() {
        return binding.level() != Binding.Level.NONE;
    }

    /** The command line that runs this one as the host's rank with this number. */
    List<String> commandLine(int localRank, List<String> unbound) {
        return isBinding()
                ? Stream.concat(Stream.of("taskset", "-c", list(localRank)), unbound.stream())
                        .toList()
                : unbound;
    }

    /** How many processors a rank can keep busy without taking them from one of the host's other ranks. */
    int shareOf(int localRank, int ranks) {
        int even = Runtime.getRuntime().availableProcessors() / ranks;
        return isBinding()
                ? Math.min(even, binding.processorsOf(localRank, machine).size())
                : even;
    }

    String describe(int localRank) {
        return isBinding() ? "is bound to processors " + list(localRank) : "is not bound";
    }

    private String list(int localRank) {
        return binding.processorsOf(localRank, machine).stream()
                .map(String::valueOf)
                .collect(Collectors.joining(","));
    }
}
