package io.tutti.system.patterns;

import static io.tutti.system.patterns.Cases.assertFails;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tutti.Communicator;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.pool.Outcome;
import io.tutti.pool.Task;
import io.tutti.pool.TaskFunction;
import io.tutti.pool.TaskPool;
import io.tutti.testkit.MpiTest;
import io.tutti.testkit.RankControl;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The ranks are threads, so tasks can meet the test through static state. {@code PatternJobsTest} has processes. */
@MpiTest(ranks = 3, mode = MpiTest.Mode.THREADS)
class TaskPoolTest {
    private static final ThreadLocal<Integer> INITIALIZED = new ThreadLocal<>();

    /** An event whose copies are all the same event. */
    private record Signal(UUID id) {
        private static final Map<UUID, CompletableFuture<Boolean>> ALL = new ConcurrentHashMap<>();

        Signal() {
            this(UUID.randomUUID());
        }

        CompletableFuture<Boolean> state() {
            return ALL.computeIfAbsent(id, key -> new CompletableFuture<>());
        }

        boolean fire() {
            return state().complete(true);
        }

        boolean await() throws Exception {
            return state().get(30, SECONDS);
        }
    }

    /** A task that runs until it is released or interrupted. */
    private record Blocker(Signal started, Signal released, Signal interrupted) implements Task<Boolean> {
        Blocker() {
            this(new Signal(), new Signal(), new Signal());
        }

        @Override
        public Boolean call() throws Exception {
            started.fire();
            try {
                return released.await();
            } catch (InterruptedException e) {
                return interrupted.fire();
            }
        }

        CompletableFuture<Boolean> startOn(TaskPool pool) throws Exception {
            CompletableFuture<Boolean> future = pool.submit(this);
            started.await();
            return future;
        }
    }

    private static final class Unsendable extends Exception {
        private final Thread thread = Thread.currentThread();
    }

    private static Stream<Integer> upTo(int count) {
        return IntStream.range(0, count).boxed();
    }

    private static int failInTheWorker() throws IOException {
        throw new IOException("no such input");
    }

    @Test
    void tasksGiveResultsOrTheirRemoteFailures(Communicator world) throws Exception {
        Signal executed = new Signal();
        TaskPool.on(world).run(pool -> {
            int captured = 6;
            assertEquals(42, pool.submit(() -> captured * 7).get());
            assertEquals(null, pool.submit(() -> {}).get());
            assertEquals(3, pool.apply(String::length, "abc").get());
            assertEquals(
                    2,
                    pool.submit(() -> 1)
                            .thenApply(one -> pool.submit(() -> one + 1).join())
                            .get());
            Throwable remote = catchThrowable(pool.submit(TaskPoolTest::failInTheWorker)::get)
                    .getCause();
            assertThat(remote).isInstanceOf(IOException.class).hasMessage("no such input");
            assertEquals("failInTheWorker", remote.getStackTrace()[0].getMethodName());
            pool.execute(() -> {
                Thread.sleep(50);
                executed.fire();
            });
        });
        assertEquals(world.rank() == 0, executed.state().isDone());
    }

    @Test
    void whatCannotTravelFailsOnlyItsOwnTask(Communicator world) {
        world.setObjectPolicy(ObjectPolicy.DEFAULT.withMaxBytes(100_000));
        TaskPool.on(world).run(pool -> {
            Callable<Integer> plain = () -> 1;
            assertThatThrownBy(() -> pool.submit(plain)).hasMessageContaining("serializable");
            assertThatThrownBy(() -> CompletableFuture.supplyAsync(() -> 1, pool))
                    .hasMessageContaining("submit");
            assertThatThrownBy(pool.submit(() -> new byte[200_000])::join).hasMessageContaining("size limit");
            assertThatThrownBy(pool.submit(() -> {
                        throw new Unsendable();
                    })::join)
                    .hasMessageContainingAll("Unsendable", "Thread");
            Stream<Object> values =
                    upTo(3000).map(i -> i == 2000 ? Thread.currentThread() : i == 2500 ? new byte[200_000] : i);
            List<Outcome<Object, Object>> outcomes = pool.<Object, Object>mapAsCompleted(
                            value -> value.equals(1500) ? Thread.currentThread() : value, values)
                    .toList();
            assertThat(outcomes).hasSize(3000);
            assertThat(outcomes.stream().flatMap(outcome -> outcome.failure().stream()))
                    .hasSize(3)
                    .hasOnlyElementsOfType(MpiException.class);
        });
    }

    @Test
    void aMapIsOrderedLazyAndBounded(Communicator world) {
        TaskPool.on(world).withRootWorking().run(pool -> {
            assertEquals(3, pool.workers());
            TaskFunction<Integer, Integer> uneven = i -> {
                if (i % 5000 == 4999) {
                    Thread.sleep(35);
                }
                return i % 7 == 0 ? null : -i;
            };
            assertEquals(
                    upTo(30_000).map(i -> i % 7 == 0 ? null : -i).toList(),
                    pool.map(uneven, upTo(30_000)).toList());
            assertThat(pool.map(uneven, upTo(0))).isEmpty();
            AtomicInteger read = new AtomicInteger();
            TaskFunction<Integer, Integer> slow = i -> {
                Thread.sleep(10);
                return i;
            };
            Iterator<Integer> endless =
                    pool.map(slow, Stream.generate(read::getAndIncrement)).iterator();
            assertEquals(0, read.get());
            for (int i = 0; i < 60; i++) {
                assertEquals(i, endless.next());
                assertThat(read.get()).isLessThanOrEqualTo(i + 3 * 32);
            }
            List<Integer> before = new ArrayList<>();
            assertThatThrownBy(() -> pool.map(i -> 6 / (3 - i), upTo(9)).forEach(before::add))
                    .isInstanceOf(CompletionException.class)
                    .hasCauseInstanceOf(ArithmeticException.class);
            assertEquals(List.of(2, 3, 6), before);
        });
    }

    @Test
    void noTaskWaitsBehindALongOneWhileAWorkerIsIdle(Communicator world) throws Exception {
        TaskPool.on(world).run(pool -> {
            Blocker first = new Blocker();
            Stream<Task<Boolean>> tasks = upTo(20).map(i -> i == 0 ? first : () -> false);
            try (Stream<Outcome<Task<Boolean>, Boolean>> outcomes = pool.mapAsCompleted(Task::call, tasks)) {
                assertThat(outcomes.limit(19).map(Outcome::result)).hasSize(19).containsOnly(false);
                first.started.await();
            }
            assertTrue(first.interrupted.await());
        });
    }

    @Test
    void eachWorkerUsesItsOwnFunctionAndInitializer(Communicator world) {
        // It captures a communicator, which could not be sent.
        TaskFunction<Integer, Boolean> own = value -> INITIALIZED.get() == world.rank() && world.rank() > 0;
        TaskPool.on(world)
                .withInitializer(() -> INITIALIZED.set(world.rank()))
                .withFunction(own)
                .run(pool -> assertThat(pool.map(own, upTo(100))).hasSize(100).containsOnly(true));
        assertFails(
                ErrorClass.OTHER,
                () -> TaskPool.on(world)
                        .withInitializer(() -> INITIALIZED.set(world.rank() == 2 ? failInTheWorker() : 0))
                        .run(pool -> {
                            throw new AssertionError("the program ran");
                        }),
                "the initializer of rank 2",
                "no such input");
        TaskPool.on(world.split(world.rank(), 0))
                .withSpawnedWorkers(0)
                .run(pool -> assertThat(pool.map(i -> 2 * i, upTo(3))).containsExactly(0, 2, 4));
    }

    @Test
    void cancellingAndTimeOutsStopTasks(Communicator world) throws Exception {
        TaskPool.on(world).run(pool -> {
            Blocker cancelled = new Blocker();
            Blocker late = new Blocker();
            CompletableFuture<Boolean> first = cancelled.startOn(pool);
            CompletableFuture<Boolean> second = late.startOn(pool);
            Signal ran = new Signal();
            byte[] large = new byte[1 << 20];
            // Two wait at the workers, and the rest at rank 0.
            upTo(5).map(i -> pool.submit(() -> ran.fire() && large.length > 0))
                    .toList()
                    .forEach(future -> assertTrue(future.cancel(false)));
            assertThatThrownBy(() -> first.get(10, MILLISECONDS)).isInstanceOf(TimeoutException.class);
            assertTrue(first.cancel(true));
            assertThatThrownBy(second.orTimeout(10, MILLISECONDS)::join).hasCauseInstanceOf(TimeoutException.class);
            assertTrue(cancelled.interrupted.await() && late.interrupted.await());

            Blocker spared = new Blocker();
            assertTrue(spared.startOn(pool).cancel(false));
            assertThat(pool.map(i -> Thread.currentThread().isInterrupted(), upTo(1)))
                    .containsExactly(false);
            spared.released.fire();
            assertThat(pool.map(i -> Thread.currentThread().isInterrupted(), upTo(50)))
                    .containsOnly(false);
            assertThat(List.of(ran.state(), spared.interrupted.state())).noneMatch(Future::isDone);
        });
    }

    @Test
    void invokeAllAndInvokeAnyKeepTheirContracts(Communicator world) throws Exception {
        TaskPool.on(world).run(pool -> {
            Task<Boolean> failing = () -> failInTheWorker() > 0;
            Task<Boolean> quick = () -> false;
            List<Future<Boolean>> all = pool.invokeAll(List.of(failing, quick));
            assertThatThrownBy(all.get(0)::get).hasCauseInstanceOf(IOException.class);
            assertEquals(false, all.get(1).get());
            assertEquals(false, pool.invokeAny(List.of(new Blocker(), failing, quick)));
            assertThatThrownBy(() -> pool.invokeAny(List.of(failing))).isInstanceOf(ExecutionException.class);
            assertThatThrownBy(() -> pool.invokeAny(List.of(new Blocker()), 10, MILLISECONDS))
                    .isInstanceOf(TimeoutException.class);
            assertTrue(pool.invokeAll(List.of(new Blocker()), 10, MILLISECONDS)
                    .get(0)
                    .isCancelled());
        });
    }

    @Test
    void aShutdownRejectsTasksAndThenCancelsThem(Communicator world) throws Exception {
        TaskPool.on(world).run(pool -> {
            List<CompletableFuture<Boolean>> futures =
                    upTo(7).map(i -> pool.submit(new Blocker())).toList();
            pool.shutdown();
            assertThatThrownBy(() -> pool.submit(() -> 1)).isInstanceOf(RejectedExecutionException.class);
            assertTrue(pool.isShutdown() && !pool.awaitTermination(10, MILLISECONDS));
            assertThat(pool.shutdownNow().size()).isBetween(3, 5);
            assertThat(futures).allMatch(Future::isCancelled);
            assertTrue(pool.awaitTermination(30, SECONDS) && pool.isTerminated());
        });
    }

    @Test
    void aProgramThatThrowsEndsThePoolThoughATaskIgnoresItsInterrupt(Communicator world) {
        Blocker deaf = new Blocker();
        List<Future<Boolean>> futures = new ArrayList<>();
        Throwable thrown = catchThrowable(() -> TaskPool.on(world).run(pool -> {
            futures.add(pool.submit(
                    () -> deaf.started.fire() && deaf.released.state().join()));
            deaf.started.await();
            throw new IOException("in the program");
        }));
        world.barrier();
        deaf.released.fire();
        if (world.rank() == 0) {
            assertThat(thrown).hasMessage("in the program");
            assertThatThrownBy(futures.get(0)::get).isInstanceOf(CancellationException.class);
        } else {
            assertThat(thrown).isNull();
        }
    }

    @MpiTest(settings = {"deadlock=abort", "deadlock-after=100ms"})
    void anIdlePoolIsNoDeadlock(Communicator world) throws Exception {
        TaskPool.on(world).run(pool -> {
            Thread.sleep(700);
            assertEquals(1, pool.submit(() -> 1).get());
        });
    }

    @Test
    void theWorkersFailWhenRankZeroIsLost(Communicator world, RankControl control) {
        assertFails(
                ErrorClass.PROC_FAILED,
                () -> TaskPool.on(world).run(pool -> {
                    new Blocker().startOn(pool);
                    control.kill(0);
                }),
                "rank 0");
    }
}
