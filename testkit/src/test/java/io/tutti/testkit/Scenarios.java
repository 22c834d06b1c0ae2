package io.tutti.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.Request;
import io.tutti.SendMode;
import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import io.tutti.op.IntOp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests for three ranks, which run in the order of their names; those that cost a rank come last. */
abstract class Scenarios {
    @MpiTest(ranks = 3, nodes = 2, mode = MpiTest.Mode.THREADS)
    @EnabledIf(Outcomes.IS_WATCHED)
    static class OnThreads extends Scenarios {}

    @MpiTest(ranks = 3, nodes = 2)
    @EnabledIf(Outcomes.IS_WATCHED)
    static class OnProcesses extends Scenarios {}

    record Point(int x, Path file) {}

    static final class Awkward extends RuntimeException {
        private static final long serialVersionUID = 1;
        final Object socket = new Object();
    }

    @TempDir
    static Path common;

    @TempDir
    Path directory;

    private final List<String> story = new ArrayList<>(List.of("made"));

    @AutoClose
    private final AutoCloseable resource = () -> System.out.println("closed after " + story);

    @BeforeAll
    static void beforeAll() {
        System.out.println("before all, directory " + Files.isDirectory(common));
    }

    @AfterAll
    static void afterAll() {
        System.out.println("after all");
    }

    @BeforeEach
    void beforeEach(Communicator world) {
        story.add("before on " + world.rank());
    }

    @AfterEach
    void afterEach(Communicator world, TestInfo test) {
        String name = test.getTestMethod().orElseThrow().getName();
        System.out.println("after " + name + " " + story);
        if (name.equals("assumes")) {
            world.barrier();
        }
    }

    @Test
    void allHaveTheirOwnInstanceAndOneDirectory(Communicator world) throws IOException {
        story.add("tested");
        System.out.print("pid " + ProcessHandle.current().pid());
        Files.createFile(directory.resolve("of " + world.rank()));
        world.barrier();
        assertThat(directory.toFile().list()).hasSize(3);
        assertEquals(world.rank() < 2 ? 2 : 1, world.splitByNode(0).size());
    }

    @Test
    void asserts(Communicator world) {
        assertEquals(0, world.rank() / 2, "the half");
        world.barrier();
    }

    @Test
    void assumes(Communicator world) {
        assumeTrue(world.rank() != 1, "no GPU");
        world.barrier();
    }

    @Test
    void closesWhileItFails(Mpi mpi) throws InterruptedException {
        if (mpi.world().rank() == 1) {
            mpi.close();
            Thread.sleep(200);
            throw new Awkward();
        }
        mpi.world().barrier();
    }

    @Test
    void dereferencesNull(Communicator world) {
        String name = world.rank() == 0 ? null : "";
        world.allreduce(name.length(), IntOp.SUM);
    }

    @Test
    @Timeout(value = 700, unit = TimeUnit.MILLISECONDS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void hangs(Communicator world) {
        if (world.rank() == 0) {
            world.receive(Buffer.of(new int[1]), 2, 7);
        } else if (world.rank() == 1) {
            world.barrier();
        }
    }

    @MpiTest(settings = {"deadlock=abort", "deadlock-after=100ms"})
    void isDeadlocked(Communicator world) {
        world.receive(Buffer.of(new int[1]), (world.rank() + 1) % world.size(), 7);
    }

    @Test
    @Timeout(value = 300, unit = TimeUnit.MILLISECONDS, threadMode = Timeout.ThreadMode.SAME_THREAD)
    void hangsOutsideTutti() throws InterruptedException {
        Thread.sleep(60_000);
    }

    @RepeatedTest(2)
    void leavesAMessage(Communicator world, RepetitionInfo repetition) {
        passTwoAndTakeOne(world, repetition.getCurrentRepetition());
    }

    @RepeatedTest(2)
    void leavesAMessageInTheWorldItself(Mpi mpi, RepetitionInfo repetition) {
        passTwoAndTakeOne(mpi.world(), repetition.getCurrentRepetition());
    }

    private static void passTwoAndTakeOne(Communicator world, int value) {
        int[] got = {value};
        if (world.rank() == 0) {
            world.send(Buffer.of(got), 1, 0);
            world.send(Buffer.of(got), 1, 0);
        } else if (world.rank() == 1) {
            world.receive(Buffer.of(got), 0, 0);
        }
        assertEquals(value, got[0]);
        world.barrier();
    }

    @MpiTest(nodes = 1, settings = "buffered-send-limit=1KiB")
    void otherShape(Communicator world) {
        assertEquals(3, world.splitByNode(0).size());
        assertThatThrownBy(() -> world.send(Buffer.of(new int[100_000]), (world.rank() + 1) % 3, 0, SendMode.BUFFERED))
                .isInstanceOf(MpiException.class);
    }

    static Stream<Point> points() {
        return Stream.of(new Point(1, Path.of("1")), new Point(2, Path.of("2")));
    }

    @ParameterizedTest
    @MethodSource("points")
    void parameters(Point point, Communicator world) {
        assertEquals(3 * Integer.parseInt(point.file().toString()), world.allreduce(point.x(), IntOp.SUM));
    }

    @Test
    void pauses(Communicator world, RankControl ranks) throws InterruptedException {
        if (world.rank() == 0) {
            assertThatThrownBy(() -> ranks.kill(3)).hasMessage("the ranks are 0 to 2, not 3");
            ranks.pause(1, Duration.ofHours(1));
            world.send(Buffer.of(new int[1]), 1, 0);
            Request barrier = world.nonBlocking().barrier();
            Thread.sleep(200);
            assertThat(barrier.isDone()).isFalse();
            ranks.resume(1);
            barrier.await();
            ranks.pause(0, Duration.ofMillis(20));
        } else {
            if (world.rank() == 1) {
                // Else this rank could have played its part before it stopped.
                world.receive(Buffer.of(new int[1]), 0, 0);
            }
            world.nonBlocking().barrier().await();
        }
    }

    @Test
    void survivesAKill(Communicator world, RankControl ranks) {
        if (world.rank() == 2) {
            ranks.kill(2);
            System.out.println("a ghost");
        }
        assertThat(catchThrowable(world::barrier)).isInstanceOf(MpiException.class);
        assertEquals(2, world.recovery().shrink().allreduce(1, IntOp.SUM));
    }
}
