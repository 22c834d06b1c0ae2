package io.tutti.pool;

import io.tutti.Communicator;
import io.tutti.ValueRequest;
import io.tutti.error.MpiException;
import io.tutti.pool.Protocol.Assignment;
import io.tutti.pool.Protocol.IfStarted;
import io.tutti.pool.Protocol.Withdraw;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Rank 0's end of one worker. No send waits, and one that fails is noticed when the next reply fails too. */
final class WorkerHandle {
    /** One batch runs, and the next is there when it ends. */
    private static final int CAPACITY = 2;

    final int rank;

    private final Communicator ranks;
    private final TreeMap<Long, Batch> assigned = new TreeMap<>();
    private long nextNumber;
    private long recalledNumber = -1;

    WorkerHandle(Communicator ranks, int rank) {
        this.ranks = ranks;
        this.rank = rank;
    }

    ValueRequest<@Nullable Object> startReceive() {
        return ranks.nonBlocking().receiveObject(Object.class, rank, Protocol.REPLY);
    }

    int load() {
        return assigned.size();
    }

    /** A suspect runs alone, so that another loss is known to be its doing, and never where it could kill the pool. */
    boolean accepts(Batch batch) {
        if (batch.isSuspect()) {
            return assigned.isEmpty() && rank != Protocol.ROOT;
        }
        return assigned.isEmpty()
                || (load() < CAPACITY && !assigned.firstEntry().getValue().isSuspect());
    }

    /** Throws if the batch cannot be encoded. */
    void assign(Batch batch) {
        Assignment assignment = new Assignment(batch.submission().function, batch.values());
        ranks.nonBlocking().sendObject(assignment, rank, Protocol.tagOf(nextNumber));
        assigned.put(nextNumber++, batch);
    }

    Batch removeOldest() {
        return Objects.requireNonNull(assigned.pollFirstEntry()).getValue();
    }

    Batch remove(long number) {
        return Objects.requireNonNull(assigned.remove(number));
    }

    List<Batch> newestFirst() {
        return List.copyOf(assigned.descendingMap().values());
    }

    boolean isRecalling() {
        return load() == CAPACITY && assigned.lastKey() == recalledNumber;
    }

    /** Asks for the batch that waits behind another. Returns false if there is none to ask for. */
    boolean recall() {
        if (load() < CAPACITY || isRecalling()) {
            return false;
        }
        recalledNumber = assigned.lastKey();
        tell(new Withdraw(recalledNumber, IfStarted.FINISH));
        return true;
    }

    /** The newest goes first, or else it would start when the oldest is interrupted. */
    void withdraw(Submission submission, IfStarted ifStarted) {
        assigned.descendingMap().forEach((number, batch) -> {
            if (batch.submission().equals(submission)) {
                tell(new Withdraw(number, ifStarted));
            }
        });
    }

    void tell(Object control) {
        try {
            ranks.nonBlocking().sendObject(control, rank, Protocol.CONTROL);
        } catch (MpiException e) {
            // This rank has closed or broken down, and its workers hear of that instead.
        }
    }
}
