package io.tutti.random;

import static io.tutti.PointToPoint.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.PerformanceHandle;
import io.tutti.PerformanceSession;
import io.tutti.SendMode;
import io.tutti.buffer.Buffer;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a rank holds for messages, as its performance variables show it. */
final class LinkResources {
    /** A receiver refunds all that it owes once that is this share of the credit window. */
    private static final double REFUND_SHARE = 1.0 / 8;

    private static final int FILLER = 0;
    private static final int LAST = 1;

    private LinkResources() {}

    static void awaitEmptyQueues(Mpi mpi) {
        Communicator world = mpi.world();
        try (PerformanceSession session = mpi.tools().session()) {
            Map<String, PerformanceHandle> levels = new TreeMap<>();
            Stream.of("posted-queue", "unexpected-queue", "buffered-bytes")
                    .forEach(name -> levels.put(name, session.handle(name)));
            for (int peer = 0; peer < world.size(); peer++) {
                levels.put("send-queue to rank " + peer, session.handle("send-queue", world, peer));
            }
            JvmResources.awaitNone("what rank " + world.rank() + " still holds", () -> {
                world.tryProbe(world.rank(), 0);
                return levels.entrySet().stream()
                        .filter(level -> level.getValue().read() != 0)
                        .map(level -> level.getKey() + " " + level.getValue().read())
                        .toList();
            });
        }
    }

    /** Sends on each link until a refund is due, which must bring back all of its credit. All ranks call it. */
    static void checkCredit(Mpi mpi) {
        Communicator world = mpi.world();
        try (PerformanceSession session = mpi.tools().session()) {
            for (int distance = 0; distance < world.size(); distance++) {
                int to = (world.rank() + distance) % world.size();
                int from = (world.rank() + world.size() - distance) % world.size();
                PerformanceHandle used = session.handle("credit-used", world, to);
                Buffer<byte[]> filler = Buffer.of(new byte[4096]);
                world.nonBlocking().send(filler, to, FILLER).await();
                world.withRequests(scope -> {
                    while (used.readFraction() > 0 && used.readFraction() < REFUND_SHARE) {
                        world.nonBlocking().send(filler, to, FILLER).await();
                    }
                    scope.send(Buffer.of(new byte[0]), to, LAST, SendMode.SYNCHRONOUS);
                    int tag;
                    do {
                        tag = world.receive(filler, from, ANY_TAG).tag();
                    } while (tag != LAST);
                });
                assertThat(used.readFraction())
                        .as("the share of rank %d's credit with rank %d that is lost", world.rank(), to)
                        .isZero();
            }
        }
    }
}
