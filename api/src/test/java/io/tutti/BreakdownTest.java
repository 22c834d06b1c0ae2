package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.Rank;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.agrona.LangUtil;
import org.apache.pekko.actor.ActorKilledException;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.InvalidActorNameException;
import org.apache.pekko.actor.Kill;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import scala.concurrent.ExecutionContext;

/** Whatever fails inside a rank fails its calls with the cause, and the other rank hears of it at once. */
@Timeout(20)
class BreakdownTest {

    /** Pekko tells an actor's parent of the first two, and of none of the others. */
    static Stream<Throwable> failures() {
        return Stream.of(
                new IllegalStateException("a bug"),
                new AssertionError("a bug"),
                new OutOfMemoryError("no heap"),
                new StackOverflowError(),
                new NoClassDefFoundError("Missing"));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void anActorThrows(Throwable failure) {
        assertBreakdown(
                failure.getClass(),
                (rank, system) -> rank.actors()
                        .spawn(Behaviors.<String>receiveMessage(message -> raise(failure)), "faulty")
                        .tell("now"));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void anActorCannotStart(Throwable failure) {
        assertBreakdown(
                failure.getClass(),
                (rank, system) -> assertThatThrownBy(
                                () -> rank.actors().spawn(Behaviors.setup(context -> raise(failure)), "faulty"))
                        .cause()
                        .isSameAs(failure));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/membership-*", "/window-*", "/agreement-*", "/collectives-*", "/collectives-*/node"})
    void oneOfTheRanksOwnActorsIsKilled(String path) {
        assertBreakdown(
                ActorKilledException.class,
                (rank, system) ->
                        system.actorSelection("/user/guardian" + path).tell(Kill.getInstance(), system.deadLetters()));
    }

    @Test
    void theGuardianThrows() {
        assertBreakdown(
                InvalidActorNameException.class,
                (rank, system) -> assertThatThrownBy(() -> rank.actors().spawn(Behaviors.empty(), "no name"))
                        .hasCauseInstanceOf(InvalidActorNameException.class));
    }

    @Test
    void theActorSystemEnds() {
        try (Ranks ranks = Ranks.onNodes(0, 0)) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                if (world.rank() == 0) {
                    withActors(mpi, (rank, system) -> system.terminate());
                }
                assertThatThrownBy(() -> world.receive(Buffer.empty(), 1 - world.rank(), 0))
                        .hasMessageContaining("its actors have stopped");
            });
        }
    }

    @Test
    void aTimerFails() {
        assertBreakdown(LinkageError.class, (rank, system) -> schedule(system, task -> raise(new LinkageError())));
    }

    @Test
    void aFullHeapOnlyDelaysATimer() {
        try (Ranks ranks = Ranks.onNodes(0)) {
            ranks.run(mpi -> {
                AtomicInteger attempts = new AtomicInteger();
                CountDownLatch fired = new CountDownLatch(1);
                withActors(
                        mpi,
                        (rank, system) -> schedule(system, task -> {
                            if (attempts.incrementAndGet() == 1) {
                                throw new OutOfMemoryError();
                            }
                            fired.countDown();
                        }));

                fired.await();
                assertThat(mpi.world().recovery().agree(true)).isTrue();
            });
        }
    }

    /** Rank 0 suffers the fault with calls of each kind under way, and makes no call until rank 1 has heard. */
    private static void assertBreakdown(Class<?> cause, BiConsumer<Rank, ActorSystem> fault) {
        CountDownLatch ready = new CountDownLatch(1);
        CountDownLatch heard = new CountDownLatch(1);
        try (Ranks ranks = Ranks.onNodes(0, 1)) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                Window<long[]> window = world.windows().allocate(Datatype.LONG, 1);
                if (world.rank() == 1) {
                    ready.countDown();
                    assertThatThrownBy(() -> world.receive(Buffer.empty(), 0, 0))
                            .hasMessageContainingAll("is lost: it broke down with", cause.getName());
                    heard.countDown();
                    return;
                }
                ready.await();
                List<Request> requests = List.of(
                        world.nonBlocking().receive(Buffer.empty(), 1, 0),
                        world.nonBlocking().barrier(),
                        world.recovery().startAgree(1));
                withActors(mpi, fault);
                heard.await();

                Consumer<Runnable> fails = call -> {
                    MpiException error = catchThrowableOfType(MpiException.class, call::run);
                    assertThat(error)
                            .hasMessageContaining("broken down")
                            .hasCauseInstanceOf(cause.asSubclass(Throwable.class));
                    assertThat(error.errorClass()).isEqualTo(ErrorClass.INTERN);
                };
                requests.forEach(request -> fails.accept(request::await));
                fails.accept(world::barrier);
                fails.accept(mpi.self()::barrier);
                fails.accept(window::fence);
            });
        }
    }

    private static void withActors(Mpi mpi, BiConsumer<Rank, ActorSystem> action) {
        Rank rank = mpi.world().context.instance().rank();
        CompletableFuture<ActorSystem> system = new CompletableFuture<>();
        rank.progress().enter();
        try {
            rank.actors()
                    .spawn(
                            Behaviors.setup(context -> {
                                system.complete(Adapter.toClassic(context.getSystem()));
                                return Behaviors.stopped();
                            }),
                            "probe");
            action.accept(rank, system.join());
        } finally {
            rank.progress().exit();
        }
    }

    private static void schedule(ActorSystem system, Executor executor) {
        system.scheduler().scheduleOnce(Duration.ZERO, () -> {}, ExecutionContext.fromExecutor(executor));
    }

    private static <T> T raise(Throwable failure) {
        LangUtil.rethrowUnchecked(failure);
        throw new AssertionError("not thrown");
    }
}
