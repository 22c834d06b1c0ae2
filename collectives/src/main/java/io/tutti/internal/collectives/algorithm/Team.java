package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.Slot;
import io.tutti.internal.collectives.schedule.Step;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * Some ranks of a communicator, numbered from 0, as seen by one of them, whose steps it writes. An algorithm starts
 * with no transfer in flight and leaves none.
 */
public final class Team {
    /** Stands for a transfer that was never started; waiting for it is free. */
    static final int NOTHING = -1;

    private final Program program;
    private final int rank;
    private final int size;
    private final IntUnaryOperator member;

    /** Takes the function from a rank of the team to its rank in the communicator. */
    public Team(Program program, int rank, int size, IntUnaryOperator member) {
        this.program = program;
        this.rank = rank;
        this.size = size;
        this.member = member;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return size;
    }

    /** The rank {@code distance} places further round the ring. */
    int ahead(long distance) {
        return Math.floorMod(rank + distance, size);
    }

    /** A part of this team, in which this rank has the number {@code rank}. */
    Team part(int rank, int size, IntUnaryOperator member) {
        return new Team(program, rank, size, member.andThen(this.member));
    }

    /** The same ranks, turned so that {@code root} is rank 0. */
    Team from(int root) {
        return root == 0 ? this : part(ahead(-root), size, relative -> (relative + root) % size);
    }

    public Slot scratch(long bytes) {
        return program.scratch(bytes);
    }

    int startSend(Slot slot, int to) {
        return program.start(new Step.Send(slot, member.applyAsInt(to)));
    }

    int startReceive(Slot slot, int from) {
        return program.start(new Step.Receive(slot, member.applyAsInt(from)));
    }

    int startShare(Slot slot, List<Integer> with) {
        return program.start(
                new Step.Share(slot, with.stream().map(member::applyAsInt).toList()));
    }

    void await(int transfer) {
        program.await(transfer);
    }

    void awaitAll() {
        program.awaitAll();
    }

    public void send(Slot slot, int to) {
        await(startSend(slot, to));
    }

    public void receive(Slot slot, int from) {
        await(startReceive(slot, from));
    }

    /** Sends and receives at once, and waits for all transfers. */
    void exchange(Slot sent, int to, Slot received, int from) {
        startSend(sent, to);
        startReceive(received, from);
        awaitAll();
    }

    void swap(Slot sent, Slot received, int partner) {
        exchange(sent, partner, received, partner);
    }

    /** Copies, unless the data is there already. */
    public void copy(Slot from, Slot to) {
        if (from.length() > 0 && !from.equals(to)) {
            program.run(new Step.Copy(from, to));
        }
    }

    public void combine(Slot left, Slot right, Slot out) {
        if (out.length() > 0) {
            program.run(new Step.Combine(left, right, out));
        }
    }
}
