package io.tutti.internal.api.trace;

import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.messaging.Receive;
import io.tutti.internal.runtime.messaging.Send;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.Progress;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Aligns a rank's clock with rank 0's. The first rank of each other node asks for the time again and again, and tells
 * the rest of its node. An answer was true at some moment between question and receipt, so each bounds the offset.
 */
final class Clocks {
    private static final int ROUNDS = 64;

    private final Rank rank;
    private final long channel;
    private final LongSupplier clock;
    private final long[] message = new long[2];
    private final Region<?> region = Region.of(Buffer.of(message));

    /** {@code channel} is a context that nothing else uses. */
    Clocks(Rank rank, long channel, LongSupplier clock) {
        this.rank = rank;
        this.channel = channel;
        this.clock = clock;
    }

    /** Returns what to add to the clock for rank 0's nanoseconds since 1970. All ranks call it. */
    long align() {
        List<Integer> nodes = rank.placement().nodes();
        int leader = nodes.indexOf(nodes.get(rank.number()));
        rank.progress().enter();
        try {
            if (leader != rank.number()) {
                receive(leader);
                return message[0];
            }
            long offset = leader == 0 ? answer(nodes) : ask();
            message[0] = offset;
            for (int peer = leader + 1; peer < nodes.size(); peer++) {
                if (rank.placement().sharesNodeWith(peer)) {
                    send(peer);
                }
            }
            return offset;
        } finally {
            rank.progress().exit();
        }
    }

    private long answer(List<Integer> nodes) {
        long offset = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()) - clock.getAsLong();
        for (int leader : nodes.stream().distinct().skip(1).map(nodes::indexOf).toList()) {
            for (int round = 0; round < ROUNDS; round++) {
                receive(leader);
                message[0] = clock.getAsLong();
                message[1] = offset;
                send(leader);
            }
        }
        return offset;
    }

    private long ask() {
        long least = Long.MIN_VALUE;
        long most = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long asked = clock.getAsLong();
            send(0);
            receive(0);
            least = Math.max(least, message[0] - clock.getAsLong());
            most = Math.min(most, message[0] - asked);
        }
        // Nodes on one machine have one clock, which an estimate would only spoil.
        return message[1] + (least <= 0 && most >= 0 ? 0 : least + (most - least) / 2);
    }

    private void send(int peer) {
        run(new Send(rank.messaging()).to(channel, peer, 0, region, false));
    }

    private void receive(int peer) {
        run(new Receive(rank.messaging()).from(channel, peer, 0, region));
    }

    private void run(Operation operation) {
        operation.start();
        rank.progress().awaitUninterruptibly(operation, Progress.FOREVER);
        MpiException failure = operation.failure();
        if (failure != null) {
            throw failure;
        }
    }
}
