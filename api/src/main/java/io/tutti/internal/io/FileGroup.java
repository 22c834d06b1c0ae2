package io.tutti.internal.io;

import io.tutti.Communicator;
import io.tutti.RequestScope;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.progress.WaitCondition;
import io.tutti.internal.runtime.progress.WaitDependency;
import io.tutti.op.LongOp;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ranks of a file, as they go through one collective call after another. A rank notes a failure of its own and
 * carries on to the next vote, which makes all of them throw it. Every vote is the same reduction, so ranks that are in
 * different calls find that out too. One thread uses it at a time.
 */
final class FileGroup {
    static final String CLOSE = "close";

    private static final int MAX_MESSAGE_CHARS = 2048;
    private static final long NOBODY = Long.MAX_VALUE;

    // A ballot holds the caller's two values and then these. The least complement of a value gives its greatest.
    private static final int FAILED_RANK = 2;
    private static final int CLOSING_RANK = 3;
    private static final int CALL = 4;
    private static final int CALL_COMPLEMENT = 5;
    private static final int BALLOT_LENGTH = 6;

    final Communicator ranks;
    final int rank;
    final int size;

    private final CommunicatorState context;
    private volatile boolean isVoting;
    private String call = "";
    private @Nullable MpiException failure;

    /** Why the ranks are out of step for good. */
    private @Nullable MpiException breakdown;

    FileGroup(Communicator ranks, CommunicatorState context) {
        this.context = context;
        this.ranks = ranks;
        rank = ranks.rank();
        size = ranks.size();
    }

    void begin(String name) {
        call = name;
        failure = null;
    }

    boolean isBroken() {
        return breakdown != null;
    }

    /** Runs a local step, unless one has failed since the last vote. */
    void attempt(Runnable step) {
        if (failure == null) {
            try {
                step.run();
            } catch (MpiException e) {
                fail(e);
            }
        }
    }

    void fail(MpiException cause) {
        failure = failure == null ? cause : failure;
    }

    /** What another thread needs that waits for the collective calls. Needs the progress lock. */
    List<WaitDependency> dependencies() {
        int self = context.members().peerAt(rank);
        IntStream others = context.members().peers().filter(peer -> peer != self);
        return isVoting
                ? List.of(WaitDependency.joint("a collective call on a file", context.id(), others))
                : List.of();
    }

    /** For a close: waits for collective calls that run in the background, unless the ranks are in a deadlock. */
    void awaitInClose(CompletableFuture<?> calls, boolean isInterruptible) {
        if (calls.isDone()) {
            return;
        }
        Progress progress = context.progress();
        Operation operation =
                new FileOperation(calls.handle((value, failure) -> 0L), progress.tasks(), this::dependencies);
        WaitCondition condition = context.instance().rank().closeGuard().around(operation, true);
        progress.enter();
        try {
            operation.start();
            if (!progress.await(condition, Progress.FOREVER) && !isInterruptible) {
                progress.awaitUninterruptibly(condition, Progress.FOREVER);
            }
        } finally {
            progress.exit();
        }
    }

    boolean hasFailed() {
        return failure != null;
    }

    /** Runs a local step, and returns its result if it succeeded on all ranks. */
    <T> T onAll(Supplier<T> step) {
        List<T> result = new ArrayList<>(1);
        attempt(() -> result.add(step.get()));
        agree();
        return result.get(0);
    }

    /** Runs a step on the first rank alone, and returns its result on all. */
    long onFirst(LongSupplier step) {
        long[] result = {Long.MAX_VALUE};
        if (rank == 0) {
            attempt(() -> result[0] = step.getAsLong());
        }
        return min(result[0]);
    }

    void agree() {
        vote(0, 0);
    }

    long min(long value) {
        return vote(value, 0)[0];
    }

    /** Fails on all ranks unless their values print alike. */
    void requireSame(String what, Object value) {
        long digest = UUID.nameUUIDFromBytes(value.toString().getBytes(StandardCharsets.UTF_8))
                .getLeastSignificantBits();
        long[] least = vote(digest, ~digest);
        if (least[0] != ~least[1]) {
            throw new MpiException(ErrorClass.NOT_SAME, "the ranks differ in " + what + "; this one gave " + value);
        }
    }

    /** Returns the least of each of two values, or throws the failure of the lowest rank that has one. */
    long[] vote(long first, long second) {
        if (breakdown != null) {
            throw breakdown;
        }
        long[] ballot = ballotOf(first, second);
        MpiException agreed;
        isVoting = true;
        try {
            Buffer<long[]> buffer = Buffer.of(ballot);
            ranks.allreduce(buffer, buffer, LongOp.MIN);
            if (ballot[CALL] != ~ballot[CALL_COMPLEMENT]) {
                throw outOfStep(ballot[CLOSING_RANK]);
            }
            if (ballot[FAILED_RANK] == NOBODY) {
                return ballot;
            }
            agreed = failureOf((int) ballot[FAILED_RANK]);
        } catch (MpiException e) {
            breakdown = e;
            throw e;
        } finally {
            isVoting = false;
        }
        failure = null;
        throw agreed;
    }

    private long[] ballotOf(long first, long second) {
        long[] ballot = Arrays.copyOf(new long[] {first, second}, BALLOT_LENGTH);
        ballot[FAILED_RANK] = failure == null ? NOBODY : rank;
        ballot[CLOSING_RANK] = call.equals(CLOSE) ? rank : NOBODY;
        ballot[CALL] = call.hashCode();
        ballot[CALL_COMPLEMENT] = ~ballot[CALL];
        return ballot;
    }

    /** Exchanges messages with other ranks. If that fails, they are out of step for good. */
    void exchange(Consumer<RequestScope> messages) {
        try {
            ranks.withRequests(messages);
        } catch (MpiException e) {
            breakdown = e;
            throw e;
        }
    }

    private MpiException outOfStep(long closer) {
        return new MpiException(
                ErrorClass.NOT_SAME,
                closer == NOBODY
                        ? "the ranks are in different collective calls on the file; this one is in " + call
                        : "rank " + closer + " closed the file while others were in a collective call on it");
    }

    private MpiException failureOf(int culprit) {
        MpiException own = failure;
        int[] header = new int[2];
        char[] text = new char[MAX_MESSAGE_CHARS];
        if (own != null) {
            String message = String.valueOf(own.getMessage());
            header[0] = own.errorClass().code();
            header[1] = Math.min(message.length(), text.length);
            message.getChars(0, header[1], text, 0);
        }
        ranks.broadcast(Buffer.of(header), culprit);
        ranks.broadcast(Buffer.of(text), culprit);
        return own != null && culprit == rank
                ? own
                : new MpiException(
                        ErrorClass.ofCode(header[0]),
                        "rank " + culprit + " failed: " + new String(text, 0, header[1]),
                        own);
    }
}
