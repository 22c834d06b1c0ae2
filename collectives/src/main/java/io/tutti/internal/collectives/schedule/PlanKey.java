package io.tutti.internal.collectives.schedule;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that a plan depends on in one rank's call, so it can key a cache of plans.
 *
 * <pre>
 * collective                        send                 receive              in place, OUTPUT holds
 * bcast, (all)reduce, (ex)scan      each(vector)         each(vector)         the vector
 * gather(v), allgather(v)           each(own block)      a block per rank     the own block, at its place
 * scatter(v)                        a block per rank     each(own block)      (the root has INPUT, no OUTPUT)
 * alltoall(v, w)                    a block per rank     a block per rank     the blocks to send
 * reduce_scatter(_block)            ignored              a block per rank     the vector; the result goes first
 * neighbor_allgather(v)             each(own block)      a block per source
 * neighbor_alltoall(v, w)           per destination      a block per source
 * </pre>
 *
 * A side that MPI ignores on a rank is ignored here too. On an intercommunicator "per rank" means the remote group,
 * except in reduce_scatter.
 *
 * @param root the root's rank, or {@link #NO_ROOT}. On an intercommunicator the root names itself, the rest of its
 *     group says {@link #NO_ROOT}, and the other group says the local size plus the root's rank.
 * @param unit bytes per element, the same on all ranks; reductions are cut only at its multiples
 */
public record PlanKey(
        Collective collective,
        boolean blocking,
        int root,
        Blocks send,
        Blocks receive,
        long unit,
        boolean commutative,
        boolean predefined,
        boolean inPlace) {
    public static final int NO_ROOT = -1;

    public PlanKey {
        unit = Math.max(unit, 1); // A datatype may be empty.
    }

    /** A blocking call without a root, whose vector or blocks all have one size. */
    public static PlanKey of(Collective collective, long bytes) {
        Blocks blocks = Blocks.each(bytes);
        return of(collective, blocks, blocks);
    }

    /** A blocking call without a root. */
    public static PlanKey of(Collective collective, Blocks send, Blocks receive) {
        return new PlanKey(collective, true, NO_ROOT, send, receive, 1, true, true, false);
    }

    public PlanKey withBlocking(boolean blocking) {
        return new PlanKey(collective, blocking, root, send, receive, unit, commutative, predefined, inPlace);
    }

    public PlanKey withRoot(int root) {
        return new PlanKey(collective, blocking, root, send, receive, unit, commutative, predefined, inPlace);
    }

    public PlanKey withOperator(long unit, boolean commutative, boolean predefined) {
        return new PlanKey(collective, blocking, root, send, receive, unit, commutative, predefined, inPlace);
    }

    public PlanKey withInPlace(boolean inPlace) {
        return new PlanKey(collective, blocking, root, send, receive, unit, commutative, predefined, inPlace);
    }

    // Written out, since linking the generated methods would cost a rank's first collective some 15 ms.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PlanKey that
                && collective == that.collective
                && blocking == that.blocking
                && root == that.root
                && send.equals(that.send)
                && receive.equals(that.receive)
                && unit == that.unit
                && commutative == that.commutative
                && predefined == that.predefined
                && inPlace == that.inPlace;
    }

    @Override
    public int hashCode() {
        return Objects.hash(collective, blocking, root, send, receive, unit, commutative, predefined, inPlace);
    }
}
