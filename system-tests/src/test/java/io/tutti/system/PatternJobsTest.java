package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Grid;
import io.tutti.Mpi;
import io.tutti.array.ArrayLayout;
import io.tutti.array.DistributedArray;
import io.tutti.array.Npy;
import io.tutti.buffer.Datatype;
import io.tutti.internal.launcher.program.Installation;
import io.tutti.pool.Outcome;
import io.tutti.pool.TaskFunction;
import io.tutti.pool.TaskPool;
import io.tutti.samples.Diffusion;
import io.tutti.samples.Sweep;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Pools and arrays whose processes really die. */
class PatternJobsTest extends Jobs {
    /** One task of thousands kills whoever runs it. A second pool on the same ranks then loses its last worker. */
    public static final class Poisoned {
        public static void main(String[] args) {
            TaskFunction<Integer, Integer> task = i -> {
                if (i == 3000) {
                    Runtime.getRuntime().halt(1);
                }
                return i;
            };
            try (Mpi mpi = Mpi.init()) {
                TaskPool.on(mpi.world()).run(pool -> {
                    List<Outcome<Integer, Integer>> outcomes = pool.mapAsCompleted(
                                    task, IntStream.range(0, 5000).boxed())
                            .toList();
                    outcomes.stream()
                            .filter(outcome -> outcome.failure().isPresent())
                            .forEach(System.out::println);
                    long distinct =
                            outcomes.stream().map(Outcome::input).distinct().count();
                    System.out.println(distinct + " of " + outcomes.size() + " on " + pool.workers());
                });
                TaskPool.on(mpi.world()).run(pool -> {
                    System.out.println(pool.apply(task, 1).join() + " on " + pool.workers());
                    System.out.println(pool.apply(task, 3000)
                            .handle((result, failure) -> failure)
                            .join());
                    System.out.println(pool.apply(task, 2)
                            .handle((result, failure) -> failure)
                            .join());
                });
            }
        }
    }

    /** Saves again and again, each time with another value in all cells. */
    public static final class Saving {
        static final int CELLS = 1 << 23;

        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                DistributedArray<byte[]> array =
                        DistributedArray.of(mpi.world(), Datatype.BYTE, ArrayLayout.of(Grid.of(2), CELLS));
                for (int round = 0; round < 100_000; round++) {
                    Arrays.fill(array.data(), (byte) (1 + round % 100));
                    Npy.save(array, Path.of("a.npy"));
                }
            }
        }
    }

    private Running withNoLauncher(Class<?> program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(JAVA));
        command.addAll(Installation.jvmFlags());
        command.addAll(List.of("-cp", launcherClassPath(), program.getName()));
        command.addAll(List.of(arguments));
        return start(command);
    }

    @Test
    void aTaskThatKillsItsWorkersFailsAlone() throws Exception {
        Running.Result result =
                run("-n 4 --on-failure continue", Poisoned.class).finish();
        assertThat(result.failure(0))
                .contains("the task pool goes on without rank")
                .doesNotContain("unfinished");
        assertThat(result.out().lines())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("3000 -> ").contains("each of its attempts (2)"),
                        line -> assertThat(line).isEqualTo("5000 of 5000 on 1"),
                        line -> assertThat(line).isEqualTo("1 on 1"),
                        line -> assertThat(line).contains("no worker left", "is lost"),
                        line -> assertThat(line).contains("no worker left"));
    }

    @Test
    void sweepSpawnsItsWorkersAndOutlivesOne() throws Exception {
        Running.Result result = withNoLauncher(Sweep.class, "--kill").finish();
        assertThat(result.failure(0)).containsPattern("tasks: 181 of 181 done, 1 failed, in 0:\\d\\d:\\d\\d");
        assertThat(result.out().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("180 degrees", "Sweep.simulatePeriod(Sweep.java:"),
                        line -> assertThat(line).endsWith("179 periods, 1 failure, 1 of 2 workers left: verified"));
    }

    @Test
    void stencilWritesTheSameFileFromAnyNumberOfRanks() throws Exception {
        Running alone = withNoLauncher(Diffusion.class, "--npy", "one.npy");
        assertThat(tutti("run -n 3 stencil --npy three.npy").finish().cleanOutput())
                .singleElement()
                .matches(line -> line.endsWith(": verified"));
        assertThat(alone.finish().cleanOutput()).hasSize(1);
        assertThat(directory.resolve("three.npy"))
                .hasSize(128 + 8 * 48 * 48 * 48)
                .hasSameBinaryContentAs(directory.resolve("one.npy"));
    }

    @Test
    void aCrashWhileSavingLeavesTheOldFileWhole() throws Exception {
        Path saved = directory.resolve("a.npy");
        Running job = run("-n 2", Saving.class);
        job.await("a draft beside the file", () -> !job.process().isAlive() || (Files.exists(saved) && hasDraft()));
        job.process().descendants().forEach(ProcessHandle::destroyForcibly);
        assertThat(job.finish().status()).isNotZero();
        byte[] bytes = Files.readAllBytes(saved);
        assertThat(bytes).hasSize(128 + Saving.CELLS);
        assertThat(IntStream.range(128, bytes.length).allMatch(i -> bytes[i] == bytes[128] && bytes[i] > 0))
                .isTrue();
    }

    private boolean hasDraft() {
        return Arrays.stream(directory.toFile().listFiles()).map(File::getName).anyMatch(name -> name.endsWith(".tmp"));
    }
}
