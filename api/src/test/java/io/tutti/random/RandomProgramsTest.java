package io.tutti.random;

import io.tutti.Ranks;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded random {@linkplain Program programs}, most with a {@link Fault}. Each must end with the right values or with
 * errors that name the fault, and give back all that it took. {@code -Drandom.seeds=0-1999} sets the range of seeds,
 * and {@code -Drandom.seed=N} runs one.
 */
@Timeout(800) // for a long range; each program has a deadline of its own
class RandomProgramsTest {
    private static final String QUICK_SEEDS = "0-149";

    @TempDir
    Path directory;

    static Stream<Named<List<Program>>> programsByLayout() {
        String[] range = System.getProperty("random.seed", System.getProperty("random.seeds", QUICK_SEEDS))
                .split("-");
        Map<Layout, List<Program>> programs = IntStream.rangeClosed(
                        Integer.parseInt(range[0]), Integer.parseInt(range[range.length - 1]))
                .mapToObj(Program::of)
                .collect(Collectors.groupingBy(Program::layout, TreeMap::new, Collectors.toList()));
        return programs.entrySet().stream().map(entry -> Named.of(entry.getKey().name(), entry.getValue()));
    }

    /** The JDK keeps a socket from the first use of a channel on, and Tutti its list of algorithms. */
    @BeforeAll
    static void startOneJob() {
        try (Ranks job = Layout.RING_2.start()) {
            job.run(mpi -> mpi.world().barrier());
        }
    }

    @ParameterizedTest
    @MethodSource("programsByLayout")
    void programsEndWellAndLeaveNothing(List<Program> programs) {
        Layout layout = programs.get(0).layout();
        JvmResources beforeJobs = JvmResources.now();
        runInOneJob(
                layout, programs.stream().filter(program -> !program.endsJob()).toList());
        programs.stream().filter(Program::endsJob).forEach(program -> {
            try (Ranks job = layout.start()) {
                new Execution(program, job, directory).runAndCheck();
            }
        });
        beforeJobs.awaitReturn("the jobs on " + layout);
    }

    /** What a program leaves in its ranks shows only in a job that goes on. */
    private void runInOneJob(Layout layout, List<Program> programs) {
        try (Ranks job = layout.start()) {
            // This also opens every link.
            job.run(LinkResources::checkCredit);
            JvmResources beforePrograms = JvmResources.now();
            programs.forEach(program -> new Execution(program, job, directory).runAndCheck());
            job.run(LinkResources::awaitEmptyQueues);
            job.run(LinkResources::checkCredit);
            beforePrograms.awaitReturn("the programs that share a job on " + layout);
        }
    }
}
