package io.tutti.internal.runtime.recovery;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One message of a {@link Consensus}.
 *
 * <pre>
 * | step: 1 byte | flags: 8 | three times: | length: 2 | a set's bits | |
 * </pre>
 */
@SuppressWarnings("EnumOrdinal") // both ends have the same version
record Vote(Step step, Ballot ballot) {

    enum Step {
        OFFER,
        PROPOSE,
        ACCEPT,
        DECIDE,
        /** The decision again, since its coordinator has failed. */
        RELAY,
        DONE,
        FORGET
    }

    private static final List<Step> STEPS = List.of(Step.values());

    byte[] encode() {
        List<byte[]> sets = Stream.of(ballot.failed(), ballot.closed(), ballot.acknowledged())
                .map(BitSet::toByteArray)
                .toList();
        int setBytes =
                sets.stream().mapToInt(set -> Character.BYTES + set.length).sum();
        ByteBuffer out = ByteBuffer.allocate(1 + Long.BYTES + setBytes);
        out.put((byte) step.ordinal()).putLong(ballot.flags());
        sets.forEach(set -> out.putChar((char) set.length).put(set));
        return out.array();
    }

    /** Returns null for bytes that {@link #encode} never writes. */
    static @Nullable Vote decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        try {
            Vote vote = new Vote(STEPS.get(in.get()), new Ballot(in.getLong(), setIn(in), setIn(in), setIn(in)));
            return in.hasRemaining() ? null : vote;
        } catch (BufferUnderflowException | IndexOutOfBoundsException malformed) {
            return null;
        }
    }

    private static BitSet setIn(ByteBuffer in) {
        byte[] bits = new byte[in.getChar()];
        in.get(bits);
        return BitSet.valueOf(bits);
    }
}
