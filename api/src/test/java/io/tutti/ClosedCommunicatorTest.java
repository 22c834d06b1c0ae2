package io.tutti;

import static io.tutti.Checks.assertFails;
import static io.tutti.Checks.one;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.messaging.OutstandingMessages;
import io.tutti.op.IntOp;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What outlives a communicator's close, and that nothing else does. */
class ClosedCommunicatorTest extends OnEachLink {

    @Test
    void lateMessagesAreDroppedAndTheirCreditComesBack() {
        onWorld(world -> {
            List<Communicator> many =
                    Stream.generate(world::duplicate).limit(1_500).toList();
            if (world.rank() != 0) {
                many.forEach(Communicator::close);
            }
            world.barrier();
            if (world.rank() == 0) {
                // More than a peer's credit.
                many.forEach(each -> each.send(Buffer.of(new byte[7_000]), 1, 0));
                many.get(0).send(Buffer.of(new byte[100_000]), 1, 0);
                many.forEach(Communicator::close);
                world.send(Buffer.of(new byte[7_000]), 1, 0);
            }
            world.barrier();
            if (world.rank() == 1) {
                world.receive(Buffer.of(new byte[7_000]), 0, 0);
                assertThat(keptMessages(world, many.get(0))).isZero();
            }
        });
    }

    @Test
    void aLateRevocationEndsWhatIsUnderWayAndIsForgotten() {
        onWorld(world -> {
            Communicator copy = world.duplicate();
            Request receive = copy.nonBlocking().receive(one(0), 0, 0);
            if (world.rank() != 0) {
                copy.close();
            }
            world.barrier();
            if (world.rank() == 0) {
                copy.recovery().revoke();
                copy.close();
            }
            assertFails(ErrorClass.REVOKED, "has revoked", receive::await);
            boolean isKept = inspect(world, rank -> rank.messaging().faults().isRevoked(copy.context.id()));
            assertThat(isKept).isFalse();
        });
    }

    @Test
    void persistentRequestsOfEveryKindGoOn() {
        onWorld(world -> {
            Communicator copy = world.duplicate();
            int next = (world.rank() + 1) % 3;
            int previous = (world.rank() + 2) % 3;
            int[] own = new int[1];
            int[] got = new int[3];
            Persistent calls = copy.persistent();
            PartitionedSend parts = calls.sendPartitioned(Buffer.of(own), 1, next, 0);
            PersistentRequest[] sends = {calls.send(Buffer.of(own), next, 0), parts};
            PersistentRequest[] others = {
                calls.receive(Buffer.of(got, 0, 1), previous, 0),
                calls.receivePartitioned(Buffer.of(got, 1, 1), 1, previous, 0),
                calls.allreduce(Buffer.of(own), Buffer.of(got, 2, 1), IntOp.SUM)
            };
            for (int run = 1; run <= 3; run++) {
                own[0] = run * world.rank();
                PersistentRequest.startAll(sends);
                parts.markReady(0);
                // The first messages are there before the close, and all before their receives.
                world.barrier();
                copy.close();
                PersistentRequest.startAll(others);
                Request.awaitAll(others);
                Request.awaitAll(sends);
                assertThat(got).containsExactly(run * previous, run * previous, run * 3);
            }
            assertFails(ErrorClass.COMM, "closed", () -> calls.send(one(0), next, 0));

            sends[0].start();
            world.barrier();
            Stream.concat(Stream.of(sends), Stream.of(others)).forEach(PersistentRequest::close);
            assertThat(keptMessages(world, copy)).isZero();
        });
    }

    @Test
    void aPersistentRequestThatWasDroppedLetsGoOfItsCommunicator() {
        onWorld(world -> {
            if (world.rank() == 0) {
                Communicator alone = world.createAmong(world.group().include(0), "alone");
                alone.persistent().receive(one(0), 0, 0);
                alone.send(one(0), 0, 0);
                alone.probe(0, 0);
                alone.close();
                for (int tries = 0; tries < 50 && keptMessages(world, alone) > 0; tries++) {
                    System.gc();
                    world.createAmong(world.group().include(0), "another").close();
                }
                assertThat(keptMessages(world, alone)).isZero();
            }
        });
    }

    private static long keptMessages(Communicator world, Communicator closed) {
        return inspect(
                world,
                rank -> new OutstandingMessages(rank.messaging())
                        .unexpected().stream()
                                .filter(message -> message.context() == closed.context.id())
                                .count());
    }

    private static <T> T inspect(Communicator world, Function<Rank, T> look) {
        Rank rank = world.context.instance().rank();
        return rank.progress().inspect(() -> look.apply(rank));
    }
}
