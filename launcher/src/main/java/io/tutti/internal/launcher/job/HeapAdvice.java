package io.tutti.internal.launcher.job;

import com.sun.management.OperatingSystemMXBean;
import io.tutti.internal.launcher.program.Program;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Tells when the kernel is likely to have killed a rank for want of memory. */
final class HeapAdvice {
    private static final Pattern MAX_HEAP = Pattern.compile("(?:-Xmx|-XX:MaxHeapSize=)(\\d{1,15})([kKmMgGtT]?)");
    private static final Pattern PERCENTAGE = Pattern.compile("-XX:MaxRAMPercentage=(\\d+(?:\\.\\d+)?)");
    private static final long MIB = 1 << 20;

    private HeapAdvice() {}

    /** Empty unless the heaps of a host's ranks may together outgrow its memory. */
    static Optional<String> of(String host, List<RankCommand> ranks) {
        // Within a cgroup, this is the group's limit.
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return of(host, memory, ranks);
    }

    static Optional<String> of(String host, long memory, List<RankCommand> ranks) {
        long heaps = ranks.stream()
                .filter(rank -> rank.program().kind() != Program.Kind.COMMAND)
                .mapToLong(rank -> maxHeap(rank, memory))
                .sum();
        if (heaps <= memory) {
            return Optional.empty();
        }
        // The JVMs need memory beside their heaps.
        long advised = memory / 4 * 3 / ranks.size();
        return Optional.of(
                ("the heaps of the %d ranks on %s may grow to %d MiB together, and the host or its cgroup has"
                                + " %d MiB. If memory ran out, limit each, as with -J -Xmx%dm")
                        .formatted(ranks.size(), host, heaps / MIB, memory / MIB, advised / MIB));
    }

    private static long maxHeap(RankCommand rank, long memory) {
        String options = String.join(
                " ",
                rank.environment().getOrDefault("JAVA_TOOL_OPTIONS", ""),
                rank.environment().getOrDefault("JDK_JAVA_OPTIONS", ""),
                String.join(" ", rank.jvmOptions()),
                String.join(" ", rank.program().words()));
        return last(MAX_HEAP, options)
                .map(size -> Long.parseLong(size.group(1))
                        << (size.group(2).isEmpty()
                                ? 0
                                : 10 + 10 * "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT))))
                .or(() -> last(PERCENTAGE, options)
                        .map(part -> (long) (memory * Double.parseDouble(part.group(1)) / 100)))
                .orElse(memory / 4);
    }

    private static Optional<MatchResult> last(Pattern pattern, String text) {
        return pattern.matcher(text).results().reduce((first, last) -> last);
    }
}
