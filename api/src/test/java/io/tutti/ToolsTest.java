package io.tutti;

import static io.tutti.Checks.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.internal.runtime.settings.EnumNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ToolsTest {
    private static final long WINDOW = 8 << 20;
    private static final int OVERHEAD = 256;

    /** Ranks 0 and 1 share a node. */
    private static Ranks job;

    /** Lines the ranks up without a message, which would be counted. */
    private final CyclicBarrier together = new CyclicBarrier(3);

    @BeforeAll
    static void start() {
        job = new Ranks(Map.of("TUTTI_DEADLINE", "2m", "TUTTI_DEADLOCK", "OFF"), 0, 0, 1);
    }

    @AfterAll
    static void stop() {
        job.close();
    }

    /** Runs on a new job of one rank, whose queues and credit are untouched. */
    private static void alone(Ranks.Program program) {
        try (Ranks one = Ranks.onNodes(0)) {
            one.run(program);
        }
    }

    private static Buffer<byte[]> bytes(int count) {
        return Buffer.of(new byte[count]);
    }

    /** Leaves that many messages in the queue of unexpected ones. */
    private static void sendToSelf(Mpi mpi, int messages) {
        for (int i = 0; i < messages; i++) {
            mpi.self().send(bytes(8), 0, 0);
        }
        mpi.self().send(bytes(0), 0, 1, SendMode.BUFFERED);
        mpi.self().receive(bytes(0), 0, 1);
    }

    private static void receiveFromSelf(Mpi mpi, int messages) {
        for (int i = 0; i < messages; i++) {
            mpi.self().receive(bytes(8), 0, 0);
        }
    }

    @Test
    void aControlVariableDescribesItself() {
        job.run(mpi -> {
            Tools tools = mpi.tools();
            ControlVariable deadlock = tools.controlVariable("deadlock");

            assertThat(List.of(
                            deadlock.type(),
                            deadlock.choices(),
                            deadlock.category(),
                            deadlock.scope(),
                            deadlock.verbosity()))
                    .containsExactly(
                            ControlVariable.Type.ENUMERATION,
                            List.of("warn", "abort", "off"),
                            "faults",
                            ControlVariable.Scope.READ_ONLY,
                            Tools.Verbosity.USER_BASIC);
            assertThat(List.of(deadlock.read(), deadlock.defaultValue(), deadlock.origin()))
                    .containsExactly("off", "warn", "TUTTI_DEADLOCK");
            assertThat(tools.controlVariable("deadline").readDuration()).isEqualTo(Duration.ofMinutes(2));
            assertThat(tools.controlVariable("check-collectives").readBoolean()).isFalse();
            assertFails(ErrorClass.TYPE, "ENUMERATION", deadlock::readBytes);
            assertFails(ErrorClass.ARG, "before the rank starts", () -> deadlock.write("warn"));
            assertFails(ErrorClass.ARG, "nearest is 'deadlock'", () -> tools.controlVariable("dedlock"));
        });
    }

    @Test
    void aWrittenLimitHoldsAtOnce() {
        alone(mpi -> {
            ControlVariable limit = mpi.tools().controlVariable("buffered-send-limit");
            PerformanceHandle held = mpi.tools().session().handle("buffered-bytes");

            limit.write("100kB");
            assertFails(
                    ErrorClass.BUFFER,
                    "limit of 100000",
                    () -> mpi.self().send(bytes(200_000), 0, 0, SendMode.BUFFERED));
            limit.write("1MiB");
            mpi.self().send(bytes(200_000), 0, 0, SendMode.BUFFERED);

            assertThat(limit.readBytes()).isEqualTo(1 << 20);
            assertThat(held.read()).isEqualTo(200_000 + OVERHEAD);
            mpi.self().receive(bytes(200_000), 0, 0);
        });
    }

    @Test
    void theCategoriesAndTheManualListEveryVariable() throws IOException {
        List<String> manual = Files.readAllLines(Path.of("../docs/tools.md"));
        job.run(mpi -> {
            Tools tools = mpi.tools();
            List<String> rows = tools.performanceVariables().stream()
                    .map(variable -> "| `%s` | %s | %s | %s | %s | %s |"
                            .formatted(
                                    variable.name(),
                                    EnumNames.of(variable.kind()),
                                    EnumNames.of(variable.binding()),
                                    variable.description(),
                                    variable.category(),
                                    EnumNames.of(variable.verbosity())))
                    .toList();

            assertThat(manual.stream()
                            .dropWhile(line -> !line.startsWith("| Name | Class |"))
                            .skip(2)
                            .takeWhile(line -> line.startsWith("|")))
                    .withFailMessage("the table in docs/tools.md should be:%n%s", String.join("\n", rows))
                    .containsExactlyElementsOf(rows);
            assertThat(tools.performanceVariables())
                    .map(PerformanceVariable::kind)
                    .contains(PerformanceVariable.Kind.values());
            assertThat(tools.performanceVariable("dropped-packets").kind()).isEqualTo(PerformanceVariable.Kind.COUNTER);
            assertThat(tools.categories())
                    .flatMap(Tools.Category::performanceVariables)
                    .hasSameSizeAs(rows);
            assertThat(tools.categories())
                    .flatMap(Tools.Category::controlVariables)
                    .hasSameSizeAs(tools.controlVariables());
            assertThat(tools.controlVariables())
                    .flatMap(ControlVariable::type, ControlVariable::scope, ControlVariable::verbosity)
                    .doesNotContainNull();
        });
    }

    @Test
    void eachLinkCountsItsMessagesAndBytes() {
        job.run(mpi -> {
            Communicator reversed = mpi.world().split(0, -mpi.world().rank());
            int next = (reversed.rank() + 1) % 3;
            int previous = (reversed.rank() + 2) % 3;
            together.await();
            try (reversed;
                    PerformanceSession session = mpi.tools().session()) {
                List<PerformanceHandle> handles = List.of(
                        session.handle("messages-sent", reversed, next),
                        session.handle("bytes-sent", reversed, next),
                        session.handle("rendezvous-sent", reversed, next),
                        session.handle("messages-received", reversed, previous),
                        session.handle("bytes-received", reversed, previous),
                        session.handle("messages-sent", reversed, previous),
                        session.handle("bytes-received", reversed, next));
                session.start();
                together.await();

                for (int length : new int[] {0, 100, 300_000}) {
                    reversed.sendReceive(bytes(length), next, 0, bytes(length), previous, 0);
                }

                assertThat(handles)
                        .map(PerformanceHandle::read)
                        .containsExactly(3L, 300_100L, 1L, 3L, 300_100L, 0L, 0L);
                assertThat(session.handle("node").read()).isEqualTo(mpi.world().rank() / 2);
                together.await();
            }
        });
    }

    @Test
    void aCounterCountsOnlyWhileItsHandleIsStarted() {
        alone(mpi -> {
            PerformanceSession session = mpi.tools().session();
            PerformanceHandle sent = session.handle("messages-sent", mpi.self(), 0);
            PerformanceHandle others =
                    mpi.tools().session().handle("messages-sent", mpi.self(), 0).start();
            Runnable send = () -> mpi.self().sendReceiveReplace(bytes(1), 0, 0, 0, 0);
            List<Long> seen = new ArrayList<>();

            for (Runnable step : List.<Runnable>of(
                    () -> {},
                    sent::start,
                    sent::start,
                    sent::stop,
                    session::start,
                    sent::reset,
                    () -> sent.write(40),
                    session::stop,
                    session::reset,
                    sent::start)) {
                step.run();
                send.run();
                seen.add(sent.read());
            }

            assertThat(seen).containsExactly(0L, 1L, 2L, 2L, 3L, 1L, 41L, 41L, 0L, 1L);
            assertThat(List.of(others.readAndReset(), others.read())).containsExactly(10L, 0L);
        });
    }

    @Test
    void eachHandleHasItsOwnWatermark() {
        alone(mpi -> {
            PerformanceSession session = mpi.tools().session();
            PerformanceHandle level = session.handle("unexpected-queue");
            PerformanceHandle early = session.handle("unexpected-queue-high").start();
            PerformanceHandle stopped = session.handle("unexpected-queue-high");

            sendToSelf(mpi, 9);
            receiveFromSelf(mpi, 7);
            PerformanceHandle late = session.handle("unexpected-queue-high").start();
            assertThat(List.of(level, early, stopped, late))
                    .map(PerformanceHandle::read)
                    .containsExactly(2L, 9L, 0L, 2L);

            sendToSelf(mpi, 3);
            receiveFromSelf(mpi, 4);
            early.reset();
            late.stop();
            sendToSelf(mpi, 6);
            receiveFromSelf(mpi, 7);
            assertThat(List.of(level, early, stopped, late))
                    .map(PerformanceHandle::read)
                    .containsExactly(0L, 7L, 0L, 5L);
        });
    }

    @Test
    void creditRunsOutAndComesBack() {
        alone(mpi -> {
            Communicator self = mpi.self();
            PerformanceSession session = mpi.tools().session();
            PerformanceHandle low = session.handle("credit-low", self, 0).start();
            PerformanceHandle used = session.handle("credit-used", self, 0);
            PerformanceHandle misses = session.handle("credit-misses", self, 0).start();
            PerformanceHandle waiting = session.handle("send-queue", self, 0);
            Buffer<byte[]> data = bytes(4096 - OVERHEAD);
            int fitting = (int) (WINDOW / 4096);
            List<Request> sends = new ArrayList<>();

            for (int i = 1; i <= fitting + 3; i++) {
                sends.add(self.nonBlocking().send(data, 0, 0));
                self.tryProbe(0, 1);
                if (i == fitting / 4) {
                    assertThat(used.readFraction()).isEqualTo(0.25);
                }
            }
            assertThat(List.of(misses.read(), waiting.read())).containsExactly(3L, 3L);
            sends.forEach(send -> self.receive(bytes(4096), 0, 0));
            sends.forEach(Request::await);

            assertThat(List.of(low.read(), waiting.read())).containsExactly(0L, 0L);
            low.reset();
            assertThat(low.read()).isEqualTo(WINDOW);
            assertThat(session.handle("credit-window", self, 0).read()).isEqualTo(WINDOW);
        });
    }

    @Test
    void aFullLinkShowsAsBackPressure() {
        CountDownLatch sent = new CountDownLatch(1);
        int messages = 200;
        job.run(mpi -> {
            Communicator world = mpi.world();
            if (world.rank() == 1) {
                // With its lock held, not even its progress thread empties the ring.
                world.context.progress().enter();
                together.await();
                sent.await();
                world.context.progress().exit();
                for (int i = 0; i < messages; i++) {
                    world.receive(bytes(8000), 0, 0);
                }
                return;
            }
            together.await();
            if (world.rank() == 0) {
                PerformanceSession session = mpi.tools().session();
                PerformanceHandle queued =
                        session.handle("back-pressure", world, 1).start();
                PerformanceHandle written =
                        session.handle("messages-sent", world, 1).start();
                List<Request> sends = Stream.generate(() -> world.nonBlocking().send(bytes(8000), 1, 0))
                        .limit(messages)
                        .toList();
                long left = messages - written.read();
                long level = session.handle("send-queue", world, 1).read();
                sent.countDown();
                sends.forEach(Request::await);

                assertThat(queued.read()).isPositive().isEqualTo(left).isEqualTo(level);
            }
        });
    }

    @Test
    void aWaitShowsInTheQueueAndTheTimer() {
        alone(mpi -> {
            PerformanceSession session = mpi.tools().session();
            PerformanceHandle idle = session.handle("idle-time").start();
            Request receive = mpi.self().nonBlocking().receive(bytes(1), 0, 0);
            assertThat(List.of(idle.read(), session.handle("posted-queue").read()))
                    .containsExactly(0L, 1L);

            long startNs = System.nanoTime();
            while (idle.read() == 0) {
                receive.await(Duration.ofMillis(10));
            }

            assertThat(idle.read()).isLessThan(System.nanoTime() - startNs);
            receive.cancel();
        });
    }

    @Test
    void callsAreCountedForEachAlgorithmAndCommunicator() {
        job.run(mpi -> {
            PerformanceSession session = mpi.tools().session();
            Communicator own = mpi.world().duplicate();
            PerformanceHandle calls = session.handle("algorithm-calls", own).start();
            PerformanceHandle ofWorld =
                    session.handle("algorithm-calls", mpi.world()).start();

            own.algorithms().force("bcast", "", "binomial");
            // More shapes than a communicator keeps plans for.
            for (int length = 1; length <= 70; length++) {
                own.broadcast(bytes(length), 0);
            }
            own.algorithms().explain().broadcast(bytes(1), 0);
            own.algorithms().force("bcast", "", "scatter_ring_allgather");
            own.broadcast(bytes(30), 0);
            own.broadcast(bytes(30), 0);
            own.close();

            assertThat(calls.readElements())
                    .isEqualTo(Map.of("MPIR_Bcast_intra_binomial", 70L, "MPIR_Bcast_intra_scatter_ring_allgather", 2L));
            assertThat(List.of(calls.read(), ofWorld.read())).containsExactly(72L, 0L);
        });
    }

    @Test
    @SuppressWarnings("try") // the epoch is only held
    void aWindowCountsTheRequestsThatItSends() {
        job.run(mpi -> {
            try (Window<byte[]> window = mpi.world().windows().allocate(Datatype.BYTE, 8);
                    Epoch all = window.lockAll()) {
                // The first access would take the lock too.
                window.flush(0);
                PerformanceHandle requests =
                        mpi.tools().session().handle("window-requests", window).start();

                window.put(bytes(1), 0, mpi.world().rank());
                window.get(bytes(1), 0, 7);

                assertThat(requests.read()).isEqualTo(mpi.world().rank() == 2 ? 2 : 0);
            }
        });
    }

    @Test
    void aPeersStateFollowsItsEnd() {
        try (Ranks doomed = Ranks.onNodes(0, 0, 0)) {
            doomed.run(mpi -> {
                Communicator world = mpi.world();
                PerformanceSession session = mpi.tools().session();
                List<PerformanceHandle> states = Stream.of(0, 1, 2)
                        .map(rank -> session.handle("peer-state", world, rank))
                        .toList();
                together.await();
                if (world.rank() == 1) {
                    mpi.close();
                } else if (world.rank() == 0) {
                    doomed.kill(2);
                    while (states.get(1).read() == 0 || states.get(2).read() == 0) {
                        Thread.sleep(1);
                    }
                    assertThat(states).map(PerformanceHandle::readState).containsExactly("open", "closed", "failed");
                    mpi.close();
                    assertThat(states.get(2).readState()).isEqualTo("failed");
                }
            });
        }
    }

    @Test
    void misuseIsRefused() {
        job.run(mpi -> {
            Communicator world = mpi.world();
            PerformanceSession session = mpi.tools().session();
            PerformanceHandle level = session.handle("posted-queue");
            PerformanceHandle timer = session.handle("idle-time");

            assertFails(ErrorClass.ARG, "nearest is 'bytes-sent'", () -> session.handle("byte-send", world, 0));
            assertFails(ErrorClass.ARG, "of a link, not of a rank", () -> session.handle("bytes-sent"));
            assertFails(ErrorClass.RANK, "3", () -> session.handle("bytes-sent", world, 3));
            assertFails(ErrorClass.UNSUPPORTED_OPERATION, "cannot be started", level::start);
            assertFails(ErrorClass.UNSUPPORTED_OPERATION, "cannot be reset", level::readAndReset);
            assertFails(ErrorClass.UNSUPPORTED_OPERATION, "not a percentage", level::readFraction);
            timer.close();
            assertFails(ErrorClass.ARG, "closed", timer::read);
            session.close();
            assertFails(ErrorClass.ARG, "closed", level::read);
            assertFails(ErrorClass.SESSION, "closed", session::start);
        });
    }
}
