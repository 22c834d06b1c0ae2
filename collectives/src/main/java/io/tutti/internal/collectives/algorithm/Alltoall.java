package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.PlanKey;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** All-to-all exchanges. Costs are for p blocks of n bytes, latency α and time β per byte. */
final class Alltoall {
    private final Team team;
    private final Blocks sent;
    private final Blocks received;
    private final BufferRange in;
    private final BufferRange out;
    private final boolean skipsEmpty;

    /** Sets the blocks to send aside if the call is in place, and copies the own block. */
    Alltoall(TeamCall call) {
        PlanKey planKey = call.planKey();
        team = call.layout().isInter() ? call.remote() : call.team();
        received = planKey.receive();
        sent = planKey.inPlace() ? received : planKey.send();
        out = call.out();
        in = planKey.inPlace() ? team.scratchLike(out) : call.in();
        skipsEmpty = planKey.collective().hasPrivateSizes();
        if (planKey.inPlace()) {
            team.copy(out, in);
        } else if (team.includesMe()) {
            team.copy(sent.in(in, team.rank()), received.in(out, team.rank()));
        }
    }

    /** Bruck's: a block travels one base-k digit of its distance per round: ⌈log p⌉ (α + β n p (k - 1)/k). */
    void bruck(int k, boolean bufferPerPhase) {
        int size = team.size();
        BufferRange outgoing = BufferRange.EMPTY;
        BufferRange incoming = BufferRange.EMPTY;
        for (long power = 1; power < size; power *= k) {
            long weight = power;
            if (bufferPerPhase || weight == 1) {
                outgoing = team.scratchLike(out);
                incoming = team.scratchLike(out);
            } else {
                team.awaitAll();
            }
            // Between rounds, the block with the distance d lies where the one from d ranks back will end up.
            List<Integer> moved = new ArrayList<>();
            InFlightLimit arrivals = new InFlightLimit(team);
            for (long hop = weight; hop < Math.min(weight * k, size); hop += weight) {
                int first = moved.size();
                for (long run = hop; run < size; run += weight * k) {
                    for (long distance = run; distance < Math.min(run + weight, size); distance++) {
                        BufferRange block = distance == run ? sent.in(in, team.ahead(distance)) : arrived(distance);
                        team.copy(block, sent.in(outgoing, moved.size()));
                        moved.add((int) distance);
                    }
                }
                team.startSend(sent.in(outgoing, first, moved.size()), team.ahead(hop));
                arrivals.add(team.startReceive(sent.in(incoming, first, moved.size()), team.ahead(-hop)));
            }
            arrivals.shrinkTo(0);
            for (int index = 0; index < moved.size(); index++) {
                team.copy(sent.in(incoming, index), arrived(moved.get(index)));
            }
        }
        team.awaitAll();
    }

    private BufferRange arrived(long distance) {
        return received.in(out, team.ahead(-distance));
    }

    /**
     * Sends directly, with at most {@code width} pairs in flight; when they are, it waits for the oldest {@code
     * batch}: (p - 1)(α + β n), with the latencies in a window overlapping. A width of 0 has no limit.
     */
    void window(int width, int batch) {
        InFlightLimit window = new InFlightLimit(team);
        int pairs = 0;
        for (int distance = 1; distance < team.size(); distance++) {
            if (pairs == width && width > 0) {
                pairs = Math.max(0, width - batch);
                window.shrinkTo(2L * pairs);
            }
            window.add(startSend(team.ahead(-distance)));
            window.add(startReceive(team.ahead(distance)));
            pairs++;
        }
        team.awaitAll();
    }

    /** One exchange at a time, with a single partner if p is a power of two: (p - 1)(α + β n). */
    void pairwise() {
        boolean paired = Integer.bitCount(team.size()) == 1;
        for (int step = 1; step < team.size(); step++) {
            startSend(paired ? team.rank() ^ step : team.ahead(step));
            startReceive(paired ? team.rank() ^ step : team.ahead(-step));
            team.awaitAll();
        }
    }

    /** Pairwise between two groups, the larger of m ranks: m (α + β n). */
    void betweenGroups(Team local) {
        int steps = Math.max(local.size(), team.size());
        for (int step = 0; step < steps; step++) {
            int to = (local.rank() + step) % steps;
            int from = Math.floorMod(local.rank() - step, steps);
            if (to < team.size()) {
                startSend(to);
            }
            if (from < team.size()) {
                startReceive(from);
            }
            team.awaitAll();
        }
    }

    /** Whole send buffers travel round the ring, and each rank copies out its block: (p - 1)(α + β n p). */
    void ring() {
        List<BufferRange> buffers = List.of(team.scratchLike(in), team.scratchLike(in));
        BufferRange held = in;
        for (int step = 1; step < team.size(); step++) {
            BufferRange next = buffers.get(step % 2);
            team.exchange(held, team.ahead(1), next, team.ahead(-1));
            team.copy(sent.in(next, team.rank()), arrived(step));
            held = next;
        }
    }

    /** Swaps with each rank in ascending order, through one spare block: (p - 1)(α + β n) for each rank. */
    static void inPlace(TeamCall call) {
        Team team = call.team();
        Blocks blocks = call.planKey().receive();
        BufferRange spare = team.scratch(
                IntStream.range(0, team.size()).mapToLong(blocks::size).max().orElse(0));
        for (int peer = 0; peer < team.size(); peer++) {
            if (peer != team.rank()) {
                BufferRange block = blocks.in(call.out(), peer);
                team.copy(block, spare.first(block.length()));
                team.swap(spare.first(block.length()), block, peer);
            }
        }
    }

    private int startSend(int to) {
        return skipsEmpty && sent.size(to) == 0 ? Team.NOTHING : team.startSend(sent.in(in, to), to);
    }

    private int startReceive(int from) {
        return skipsEmpty && received.size(from) == 0 ? Team.NOTHING : team.startReceive(received.in(out, from), from);
    }
}
