package io.tutti.internal.launcher.hosts;

import java.io.Serializable;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Which processors each rank of a host may use.
 *
 * @param level what a rank is bound to
 * @param spread what the ranks are dealt to in turn; each then takes the next core there
 * @param isReported whether each rank's processors are printed
 */
public record Binding(Level level, Level spread, boolean isReported) implements Serializable {
    public static final Binding NONE = new Binding(Level.NONE, Level.NONE, false);

    /** A part of a machine. */
    public enum Level {
        NONE,
        CORE,
        SOCKET,
        NUMA
    }

    /** The processors of the host's rank with this number. With more ranks than cores it starts over. */
    public List<Integer> processorsOf(int localRank, List<Processor> machine) {
        List<List<Processor>> parts = partsOf(machine, spread);
        List<List<Processor>> cores = partsOf(parts.get(localRank % parts.size()), Level.CORE);
        Processor first = cores.get(localRank / parts.size() % cores.size()).get(0);
        return machine.stream()
                .filter(each -> each.partAt(level) == first.partAt(level))
                .map(Processor::number)
                .toList();
    }

    private static List<List<Processor>> partsOf(List<Processor> processors, Level level) {
        return List.copyOf(processors.stream()
                .sorted(Comparator.comparingInt(Processor::socket))
                .collect(Collectors.groupingBy(each -> each.partAt(level), LinkedHashMap::new, Collectors.toList()))
                .values());
    }
}
