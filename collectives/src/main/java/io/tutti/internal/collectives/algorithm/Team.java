package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.Role;
import io.tutti.internal.collectives.schedule.Step;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/**
 * Some ranks of a communicator, numbered from 0, as seen by one rank, whose steps it writes. An algorithm starts with
 * no transfer in flight and leaves none.
 */
public final class Team {
    /** Stands for a transfer that was never started; waiting for it is free. */
    static final int NOTHING = -1;

    /** The number of a rank in a team that it does not belong to. */
    static final int OUTSIDE = -1;

    private final PlanBuilder program;
    private final int rank;
    private final int size;
    private final IntUnaryOperator member;
    private final int spared;

    /** The first {@code size} ranks of the communicator. */
    public Team(PlanBuilder program, int rank, int size) {
        this(program, rank, size, IntUnaryOperator.identity(), OUTSIDE);
    }

    private Team(PlanBuilder program, int rank, int size, IntUnaryOperator member, int spared) {
        this.program = program;
        this.rank = rank;
        this.size = size;
        this.member = member;
        this.spared = spared;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return size;
    }

    public boolean includesMe() {
        return rank != OUTSIDE;
    }

    /** The rank {@code distance} places further round the ring. */
    int ahead(long distance) {
        return Math.floorMod(rank + distance, size);
    }

    /** Visits the other ranks, starting with the next, so that not everyone turns to the same rank first. */
    void forOthers(IntConsumer action) {
        for (int distance = 1; distance < size; distance++) {
            action.accept(ahead(distance));
        }
    }

    /** Another team, in which this rank has the number {@code rank}; {@code member} maps its numbers to ours. */
    Team part(int rank, int size, IntUnaryOperator member) {
        return new Team(program, rank, size, member.andThen(this.member), spared);
    }

    /** This rank, followed by {@code others}. */
    Team meAnd(List<Integer> others) {
        return part(0, others.size() + 1, index -> index == 0 ? rank : others.get(index - 1));
    }

    /** The same ranks, turned so that {@code root} is rank 0. */
    Team from(int root) {
        return root == 0 ? this : part(ahead(-root), size, relative -> (relative + root) % size);
    }

    /** The same ranks, with all messages to one left out: the root of a bcast has the data and is never written to. */
    Team sparing(int root) {
        return spared == OUTSIDE ? new Team(program, rank, size, member, member.applyAsInt(root)) : this;
    }

    BufferRange scratch(long bytes) {
        return program.scratch(bytes);
    }

    /** Scratch memory of the size of {@code model}. */
    BufferRange scratchLike(BufferRange model) {
        return scratch(model.length());
    }

    int startSend(BufferRange slot, int to) {
        int peer = member.applyAsInt(to);
        return peer == spared ? NOTHING : program.start(new Step.Send(slot, peer));
    }

    int startReceive(BufferRange slot, int from) {
        return includesMe() && member.applyAsInt(rank) == spared
                ? NOTHING
                : program.start(new Step.Receive(slot, member.applyAsInt(from)));
    }

    int startShare(BufferRange slot, List<Integer> with) {
        List<Integer> peers = with.stream()
                .map(member::applyAsInt)
                .filter(peer -> peer != spared)
                .toList();
        return peers.isEmpty() ? NOTHING : program.start(new Step.Share(slot, peers));
    }

    void await(int transfer) {
        program.await(transfer);
    }

    void awaitAll() {
        program.awaitAll();
    }

    void send(BufferRange slot, int to) {
        await(startSend(slot, to));
    }

    void receive(BufferRange slot, int from) {
        await(startReceive(slot, from));
    }

    /** Moves data from one rank to another, or within a rank; a no-op for the other ranks. */
    void pass(BufferRange sent, int from, BufferRange received, int to) {
        if (rank == from && rank == to) {
            copy(sent, received);
        } else if (rank == from) {
            send(sent, to);
        } else if (rank == to) {
            receive(received, from);
        }
    }

    /** Sends and receives at once, and waits for all transfers. */
    void exchange(BufferRange sent, int to, BufferRange received, int from) {
        startSend(sent, to);
        startReceive(received, from);
        awaitAll();
    }

    void swap(BufferRange sent, BufferRange received, int partner) {
        exchange(sent, partner, received, partner);
    }

    /** Copies, unless the data is there already. */
    void copy(BufferRange from, BufferRange to) {
        if (from.length() > 0 && !from.equals(to)) {
            program.run(new Step.Copy(from, to));
        }
    }

    void combine(BufferRange left, BufferRange right, BufferRange out) {
        if (out.length() > 0) {
            program.run(new Step.Combine(left, right, out));
        }
    }

    void endPhase(Role role, String algorithm) {
        program.endPhase(role, algorithm);
    }
}
