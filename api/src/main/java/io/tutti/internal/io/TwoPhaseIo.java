package io.tutti.internal.io;

import io.tutti.RequestScope;
import io.tutti.buffer.Buffer;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A collective access in which a few ranks, the aggregators, do all the file I/O in large stretches.
 *
 * <p>A round starts at the lowest offset that any rank has left, and gives each aggregator one buffer's length of the
 * file. Every rank tells every aggregator its runs there, and sends or receives their data. An aggregator serves one
 * rank after another, so memory depends on neither the size of the access nor the number of ranks.
 */
final class TwoPhaseIo {
    private static final int REQUEST = 0;
    private static final int REPLY = 1;

    private final FileGroup team;
    private final Storage storage;
    private final Scratch scratch;
    private final Hints hints;
    private final Consumer<Runnable> writeGuard;
    private final Access access;
    private final List<ByteRuns> outgoing;
    private final int[] lengths;
    private final int[] incomingLength = new int[1];

    /** This rank's data in the current round. */
    private Buffer<byte[]> payload = Buffer.empty();

    TwoPhaseIo(
            FileGroup team,
            Storage storage,
            Scratch scratch,
            Hints hints,
            Consumer<Runnable> writeGuard,
            Access access) {
        this.team = team;
        this.storage = storage;
        this.scratch = scratch;
        this.hints = hints;
        this.writeGuard = writeGuard;
        this.access = access;
        outgoing = Stream.generate(ByteRuns::new).limit(hints.aggregators()).toList();
        lengths = new int[hints.aggregators()];
    }

    void run() {
        long at = access.start();
        while (true) {
            long origin = team.min(at < access.end() ? access.tiling().offsetOf(at) : Long.MAX_VALUE);
            if (origin == Long.MAX_VALUE) {
                return;
            }
            long end = access.positionOf(stretch(origin, hints.aggregators()));
            ByteBuffer data = scratch.own.take(end - at);
            payload = Buffer.of(data);
            if (access.isWrite()) {
                team.attempt(() -> payload = access.data().take(data));
            }
            team.exchange(pending -> exchange(pending, origin));
            if (!access.isWrite()) {
                team.agree(); // what an aggregator failed to read must not reach the user
                team.attempt(() -> access.data().unpack(data));
            }
            at = end;
        }
    }

    private void exchange(RequestScope pending, long origin) {
        long first = access.positionOf(origin);
        int mine = -1;
        for (int i = 0; i < hints.aggregators(); i++) {
            int aggregator = (int) ((long) i * team.size / hints.aggregators());
            mine = aggregator == team.rank ? i : mine;
            long from = access.positionOf(stretch(origin, i));
            long to = team.hasFailed() ? from : access.positionOf(stretch(origin, i + 1));
            Buffer<int[]> runs = outgoing.get(i)
                    .set(access.tiling(), from, to, stretch(origin, i))
                    .message();
            lengths[i] = (int) runs.count();
            pending.send(Buffer.of(lengths, i, 1), aggregator, REQUEST);
            if (from < to) {
                pending.send(runs, aggregator, REQUEST);
                Buffer<byte[]> part = payload.slice(from - first, to - from);
                if (access.isWrite()) {
                    pending.send(part, aggregator, REQUEST);
                } else {
                    pending.receive(part, aggregator, REPLY);
                }
            }
        }
        if (mine >= 0 && access.isWrite()) {
            collect(stretch(origin, mine));
        } else if (mine >= 0) {
            distribute(stretch(origin, mine));
        }
    }

    private void collect(long origin) {
        ByteBuffer image = scratch.image.take(hints.bufferBytes());
        scratch.marks.clear(image.limit());
        for (int rank = 0; rank < team.size; rank++) {
            if (receiveRuns(rank)) {
                ByteBuffer data = scratch.other.take(scratch.runs.bytes());
                team.ranks.receive(Buffer.of(data), rank, REQUEST);
                scratch.runs.scatter(data, image, scratch.marks);
            }
        }
        team.attempt(
                () -> writeGuard.accept(() -> new DataSieving(storage, scratch, hints).writeMarked(image, origin)));
    }

    private void distribute(long origin) {
        ByteBuffer image = scratch.image.take(hints.bufferBytes());
        for (int rank = 0; rank < team.size; rank++) {
            if (receiveRuns(rank)) {
                if (image.hasRemaining()) { // read once, and only if some rank wants a part
                    team.attempt(() -> storage.readPadded(image, origin));
                }
                ByteBuffer data = scratch.other.take(scratch.runs.bytes());
                scratch.runs.gather(image, data);
                team.ranks.send(Buffer.of(data), rank, REPLY);
            }
        }
    }

    private boolean receiveRuns(int rank) {
        team.ranks.receive(Buffer.of(incomingLength), rank, REQUEST);
        if (incomingLength[0] > 0) {
            team.ranks.receive(scratch.runs.expect(incomingLength[0]), rank, REQUEST);
        }
        return incomingLength[0] > 0;
    }

    /** Returns the file offset at which an aggregator's part of a round starts. */
    private long stretch(long origin, int aggregator) {
        return origin + (long) aggregator * hints.bufferBytes();
    }
}
