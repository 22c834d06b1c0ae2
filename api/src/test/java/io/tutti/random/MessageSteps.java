package io.tutti.random;

import static io.tutti.PointToPoint.ANY_SOURCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Chaos;
import io.tutti.Communicator;
import io.tutti.Request;
import io.tutti.RequestScope;
import io.tutti.SendMode;
import io.tutti.Status;
import io.tutti.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Steps of point-to-point messages. */
final class MessageSteps {
    static final List<SendMode> MODES = List.of(SendMode.STANDARD, SendMode.SYNCHRONOUS, SendMode.BUFFERED);

    private enum Form {
        SEND_RECEIVE,
        WITH_REQUESTS,
        TRY_SCOPE,
        DROPPED_REQUEST,
        PROBE,
        CLAIM,
        STAGE,
        OBJECT
    }

    private MessageSteps() {}

    /** Each rank sends to the one at some distance, which may be itself. */
    static Step shift(Generator choose) {
        Payload data = choose.payload();
        Form form = choose.oneOf(Form.class);
        SendMode mode = choose.oneOf(MODES);
        int distance = 1 + choose.below(3);
        return new Step("shift %s by %d: %s, %s".formatted(data, distance, form, mode), self -> {
            Communicator ranks = self.ranks;
            int to = self.neighbor(distance);
            int from = self.neighbor(-distance);
            int tag = data.tag();
            long[] got = new long[data.count()];
            Buffer<long[]> own = data.buffer(self.rank);
            switch (form) {
                case SEND_RECEIVE -> ranks.sendReceive(own, to, tag, Buffer.of(got), from, tag);
                case TRY_SCOPE -> {
                    try (RequestScope scope = ranks.requests()) {
                        scope.receive(Buffer.of(got), from, tag);
                        self.checkpoint();
                        scope.send(own, to, tag, mode);
                        self.checkpoint();
                    }
                }
                case DROPPED_REQUEST -> {
                    ranks.nonBlocking().send(own, to, tag, mode);
                    self.checkpoint();
                    ranks.receive(Buffer.of(got), from, tag);
                }
                case OBJECT -> {
                    ranks.nonBlocking().sendObject(data.of(self.rank), to, tag);
                    self.checkpoint();
                    got = ranks.receiveObject(long[].class, from, tag);
                }
                default -> {
                    Buffer<long[]> into = Buffer.of(got);
                    ranks.withRequests(scope -> {
                        scope.send(own, to, tag, mode);
                        self.checkpoint();
                        assertThat(receive(form, ranks, into, from, tag))
                                .extracting(Status::source, Status::tag, Status::bytes)
                                .containsExactly(from, tag, 8L * data.count());
                    });
                }
            }
            data.check(got, from);
        });
    }

    private static Status receive(Form form, Communicator ranks, Buffer<long[]> into, int from, int tag) {
        return switch (form) {
            case PROBE -> ranks.receive(into, ranks.probe(from, tag).source(), tag);
            case CLAIM -> ranks.claim(from, tag).receive(into);
            case STAGE ->
                Member.join(ranks.nonBlocking().receive(into, from, tag).stage());
            default -> ranks.nonBlocking().receive(into, from, tag).await();
        };
    }

    /** Each rank sends a run of messages to all, which receive them from any source and check their order. */
    static Step wildcards(Generator choose) {
        Payload data = choose.payload(choose.below(1 << choose.below(13)));
        SendMode mode = choose.oneOf(MODES);
        int run = 1 + choose.below(6);
        return new Step("%d times %s from all to any source: %s".formatted(run, data, mode), self -> {
            long[][] got = new long[run * self.size][data.count()];
            List<Request> receives = new ArrayList<>();
            self.ranks.withRequests(scope -> {
                for (int i = 0; i < got.length; i++) {
                    receives.add(scope.receive(Buffer.of(got[i]), ANY_SOURCE, data.tag()));
                    scope.send(data.buffer(self.rank * run + i / self.size), i % self.size, data.tag(), mode);
                }
                self.checkpoint();
                // A receive from any source rightly goes on waiting when only one of the ranks has closed.
                self.ranks.barrier();
            });
            int[] counts = new int[self.size];
            for (int i = 0; i < got.length; i++) {
                int source = receives.get(i).await().source();
                data.check(got[i], source * run + counts[source]++);
            }
            assertThat(counts).containsOnly(run);
        });
    }

    /** A cancel races with the message, which the first receive or else a second one gets. */
    static Step cancelledReceive(Generator choose) {
        Payload data = choose.payload();
        return new Step(
                "cancel a receive of " + data,
                self -> self.ranks.withRequests(scope -> {
                    long[] got = new long[data.count()];
                    Request first = scope.receive(Buffer.of(got), self.neighbor(-1), data.tag());
                    scope.send(data.buffer(self.rank), self.neighbor(1), data.tag());
                    self.checkpoint();
                    first.cancel();
                    if (first.await().isCancelled()) {
                        assertThat(got).isEqualTo(new long[got.length]);
                        self.ranks.receive(Buffer.of(got), self.neighbor(-1), data.tag());
                    }
                    data.check(got, self.neighbor(-1));
                }));
    }

    /** A cancel races with the receive, and the sender then says which has won. */
    static Step cancelledSend(Generator choose) {
        Payload data = choose.payload();
        int verdictTag = choose.payload(1).tag();
        SendMode mode = choose.oneOf(List.of(SendMode.STANDARD, SendMode.SYNCHRONOUS));
        return new Step(
                "cancel a send of %s: %s".formatted(data, mode),
                self -> self.ranks.withRequests(scope -> {
                    long[] got = new long[data.count()];
                    int to = self.neighbor(1);
                    int from = self.neighbor(-1);
                    Request send = scope.send(data.buffer(self.rank), to, data.tag(), mode);
                    send.cancel();
                    self.checkpoint();
                    Request receive = scope.receive(Buffer.of(got), from, data.tag());
                    boolean[] ours = {send.await().isCancelled()};
                    boolean[] theirs = {false};
                    self.ranks.sendReceive(Buffer.of(ours), to, verdictTag, Buffer.of(theirs), from, verdictTag);
                    if (theirs[0]) {
                        receive.cancel();
                    }
                    assertThat(receive.await().isCancelled()).isEqualTo(theirs[0]);
                    if (!theirs[0]) {
                        data.check(got, from);
                    }
                }));
    }

    /** One rank starts sends and closes at once. The others cancel and probe meanwhile, and get all that it sent. */
    static Step finale(Generator choose) {
        Payload data = choose.payload();
        int unusedTag = choose.payload(0).tag();
        SendMode mode = choose.oneOf(MODES);
        int leaver = choose.rank();
        int delayMicros = choose.below(20_000);
        String text = "rank %d drops sends of %s and closes on two threads: %s, received after %d us";
        return new Step(text.formatted(leaver, data, mode, delayMicros), self -> {
            int from = leaver % self.size;
            if (self.is(leaver)) {
                for (int distance = 1; distance < self.size; distance++) {
                    self.ranks.nonBlocking().send(data.buffer(from), self.neighbor(distance), data.tag(), mode);
                }
                CompletableFuture<Void> second = Chaos.after(0, self.mpi::close);
                self.mpi.close();
                second.join();
                return;
            }
            Request receive = self.ranks.nonBlocking().receive(data.buffer(0), from, unusedTag);
            Request send = self.ranks.nonBlocking().send(data.buffer(0), from, unusedTag, SendMode.SYNCHRONOUS);
            self.pause(self.rank, delayMicros);
            assertThat(self.ranks.tryProbe(from, unusedTag)).isEmpty();
            for (Request unmatched : List.of(receive, send)) {
                unmatched.cancel();
                assertThat(unmatched.await().isCancelled()).isTrue();
            }
            long[] got = new long[data.count()];
            self.ranks.receive(Buffer.of(got), from, data.tag());
            data.check(got, from);
        });
    }
}
