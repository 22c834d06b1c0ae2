package io.tutti.random;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Chaos;
import io.tutti.Communicator;
import io.tutti.Grid;
import io.tutti.Group;
import io.tutti.Intercommunicator;
import io.tutti.PersistentRequest;
import io.tutti.RandomCollective;
import io.tutti.SendMode;
import io.tutti.buffer.Buffer;
import io.tutti.op.LongOp;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Steps that make and close communicators, and call their collectives. */
final class CommunicatorSteps {

    private enum Creation {
        DUPLICATE,
        CARTESIAN,
        SPLIT,
        CREATE,
        CREATE_AMONG,
        MERGE
    }

    private CommunicatorSteps() {}

    static Step collective(Generator choose) {
        RandomCollective call = RandomCollective.draw(choose.random, 4);
        return new Step(call.toString(), self -> call.callAndCheck(self.ranks, self.members));
    }

    /** A persistent collective overlaps with a non-blocking one. */
    static Step overlappingCollectives(Generator choose) {
        Payload data = choose.payload();
        int root = choose.rank();
        return new Step("overlap a persistent allreduce and a broadcast of " + data, self -> {
            long[] sum = new long[data.count()];
            long[] copy = data.of(self.rank);
            try (PersistentRequest allreduce =
                    self.ranks.persistent().allreduce(data.buffer(self.rank), Buffer.of(sum), LongOp.SUM)) {
                allreduce.start();
                self.checkpoint();
                self.ranks.withRequests(scope -> {
                    scope.broadcast(Buffer.of(copy), root % self.size);
                    self.checkpoint();
                    allreduce.await();
                });
            }
            data.checkSum(sum, self.size);
            data.check(copy, root % self.size);
        });
    }

    /** Runs steps in a new communicator. Those that have parts divide the ranks into the even and the odd. */
    static Step child(Generator choose) {
        Creation creation = choose.oneOf(Creation.class);
        List<Step> body = choose.steps(3, Generator::step);
        return new Step("in a communicator from " + creation, body, self -> {
            Communicator ranks = self.ranks;
            int[] all = IntStream.range(0, self.size).toArray();
            int[] part =
                    IntStream.of(all).filter(rank -> rank % 2 == self.rank % 2).toArray();
            Group group = ranks.group().include(part);
            switch (creation) {
                case DUPLICATE -> self.within(ranks.duplicate(), running(body, self, all));
                case CARTESIAN ->
                    self.within(ranks.cartesian(Grid.of(self.size)).orElseThrow(), running(body, self, all));
                case SPLIT -> self.within(ranks.split(self.rank % 2, 0), running(body, self, part));
                case CREATE -> self.within(ranks.create(group).orElseThrow(), running(body, self, part));
                case CREATE_AMONG -> self.within(ranks.createAmong(group, "part"), running(body, self, part));
                case MERGE -> merge(self, body);
            }
        });
    }

    /** Joins the two halves of the ranks in an intercommunicator, and merges that. */
    private static void merge(Member self, List<Step> body) {
        if (self.size == 1) {
            self.run(body);
            return;
        }
        int middle = self.size / 2;
        boolean isHigh = self.rank >= middle;
        self.within(self.ranks.split(isHigh ? 1 : 0, 0), half -> {
            Intercommunicator both = half.ranks.intercommunicator(0, self.ranks, isHigh ? 0 : middle, 0);
            self.within(both, side -> {
                int[] all = IntStream.range(0, self.size).toArray();
                side.within(both.merge(isHigh), running(body, self, all));
            });
        });
    }

    private static Consumer<Member> running(List<Step> body, Member parent, int[] ranksInParent) {
        return child -> {
            assertThat(child.members)
                    .isEqualTo(IntStream.of(ranksInParent)
                            .map(rank -> parent.members[rank])
                            .toArray());
            child.run(body);
        };
    }

    /** Persistent requests are started again and again after their communicator's close. */
    static Step requestsAfterClose(Generator choose) {
        Payload data = choose.payload();
        int starts = 1 + choose.below(3);
        return new Step("start requests of %s %d times after a close".formatted(data, starts), self -> {
            long[] got = new long[data.count()];
            Communicator closed = self.ranks.duplicate();
            try (closed;
                    PersistentRequest receive =
                            closed.persistent().receive(Buffer.of(got), self.neighbor(-1), data.tag());
                    PersistentRequest send =
                            closed.persistent().send(data.buffer(self.rank), self.neighbor(1), data.tag())) {
                self.ranks.barrier();
                closeOnTwoThreads(closed);
                try {
                    for (int start = 0; start < starts; start++) {
                        Arrays.fill(got, 0);
                        PersistentRequest.startAll(receive, send);
                        self.checkpoint();
                        self.awaitUnlessRevoked(receive);
                        self.awaitUnlessRevoked(send);
                        data.check(got, self.neighbor(-1));
                    }
                } finally {
                    receive.cancel();
                    send.cancel();
                }
            }
        });
    }

    private static void closeOnTwoThreads(Communicator communicator) {
        CompletableFuture<Void> second = Chaos.after(0, communicator::close);
        communicator.close();
        second.join();
    }

    /** One rank closes a communicator, while or before the others send to it and perhaps revoke. */
    static Step trafficAfterClose(Generator choose) {
        Payload data = choose.payload();
        SendMode mode = choose.oneOf(MessageSteps.MODES);
        int closer = choose.rank();
        boolean closesFirst = choose.oneIn(2);
        boolean revokes = choose.oneIn(2);
        String text = "send %s to rank %d, which closes the communicator %s: %s%s"
                .formatted(data, closer, closesFirst ? "first" : "meanwhile", mode, revokes ? ", and revoke" : "");
        return new Step(text, self -> {
            try (Communicator unwanted = self.ranks.duplicate()) {
                if (self.is(closer) && closesFirst) {
                    unwanted.close();
                }
                self.ranks.barrier();
                if (!self.is(closer)) {
                    unwanted.nonBlocking().send(data.buffer(self.rank), closer % self.size, data.tag(), mode);
                    self.checkpoint();
                }
                if (revokes && self.is(closer + 1) && self.size > 1) {
                    unwanted.recovery().revoke();
                }
            }
        });
    }
}
