package io.tutti.internal.launcher.program;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The garbage collector of a rank, unless the user names one. It is never G1, which puts a memory fence behind most
 * stores of a reference and so doubles the time of a short collective. A rank with a single core gets the serial
 * collector: the parallel one's threads would take the cores of other ranks, and it keeps moving to fresh pages.
 */
public final class GarbageCollector {
    private static final List<String> OPTION_VARIABLES =
            List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    /** Two choices would be an error, so a file of options counts as one. So does the tuning of a collector. */
    private static final Pattern CHOICE =
            Pattern.compile("-XX:([+-]?(Use\\w+GC|G1|Z|Shenandoah)|Flags=|VMOptionsFile=|MaxGCPause)|(^|\\s)@");

    private static final String PARALLEL = "-XX:+UseParallelGC";
    private static final String SERIAL = "-XX:+UseSerialGC";

    private GarbageCollector() {}

    /** Whether a JVM with these options may divide its heap into regions. */
    static boolean mayHaveRegions(List<String> jvmOptions) {
        return !jvmOptions.contains(PARALLEL) && !jvmOptions.contains(SERIAL);
    }

    /** The JVM options of a rank that has so many cores, with the collector's in front if nothing else chooses one. */
    public static List<String> before(
            List<String> jvmOptions, Program program, Map<String, String> environment, int cores) {
        boolean isChosen = Stream.of(
                        jvmOptions.stream(),
                        program.words().stream(),
                        OPTION_VARIABLES.stream().map(name -> environment.getOrDefault(name, "")))
                .flatMap(words -> words)
                .anyMatch(words -> CHOICE.matcher(words).find());
        String collector = cores > 1 ? PARALLEL : SERIAL;
        return isChosen ? jvmOptions : Program.join(List.of(collector), jvmOptions);
    }
}
