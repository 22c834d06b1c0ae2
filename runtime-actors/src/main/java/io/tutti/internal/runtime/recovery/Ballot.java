package io.tutti.internal.runtime.recovery;

import java.util.BitSet;
import java.util.function.BiConsumer;

/**
 * What one member brings to an agreement, what several bring together, and in the end what all agree on. The sets hold
 * ranks of the members, and are never changed.
 *
 * @param flags the bits that all have set
 * @param failed whom any knows to have failed
 * @param closed whom any knows to have closed
 * @param acknowledged the failures that all have acknowledged
 */
public record Ballot(long flags, BitSet failed, BitSet closed, BitSet acknowledged) {

    Ballot merge(Ballot other) {
        return new Ballot(
                flags & other.flags,
                combine(failed, BitSet::or, other.failed),
                combine(closed, BitSet::or, other.closed),
                combine(acknowledged, BitSet::and, other.acknowledged));
    }

    /** The members that have failed or closed. */
    public BitSet gone() {
        return combine(failed, BitSet::or, closed);
    }

    /** The failures that some member has not acknowledged. */
    public BitSet unacknowledged() {
        return combine(failed, BitSet::andNot, acknowledged);
    }

    private static BitSet combine(BitSet one, BiConsumer<BitSet, BitSet> operator, BitSet other) {
        BitSet result = (BitSet) one.clone();
        operator.accept(result, other);
        return result;
    }
}
