package io.tutti.internal.rma;

import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.Progress;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The requests from this rank to one target, and those of them still under way. It needs the progress lock. */
final class TargetQueue implements Operation.Listener {
    /** An origin that is this far ahead of its target waits, which bounds its memory. */
    private static final int MAX_UNDER_WAY = 1024;

    private final WindowState state;
    private final int rank;
    private final Queue<Operation> underWay = new ArrayDeque<>(0);

    /** The first failure since the last {@link #completion}. */
    private @Nullable MpiException failure;

    TargetQueue(WindowState state, int rank) {
        this.state = state;
        this.rank = rank;
    }

    /** Call it before building a request, since other threads get the lock meanwhile. */
    void awaitRoom() {
        if (underWay.size() >= MAX_UNDER_WAY) {
            state.progress.awaitUninterruptibly(() -> underWay.size() <= MAX_UNDER_WAY / 2, Progress.FOREVER);
        }
    }

    void send(RequestFrame request) {
        state.requestsSent++;
        track(state.send(rank, request));
    }

    /** Sends a request that is only a header. */
    void send(RequestFrame.Kind kind, int detail) {
        send(state.frame(0).begin(kind, detail));
    }

    @SuppressWarnings("EnumOrdinal") // all ranks run the same version
    void send(SyncMessage notice) {
        send(RequestFrame.Kind.NOTICE, notice.ordinal());
    }

    void sendPayload(Region<?> data) {
        track(state.send(rank, RequestFrame.PAYLOAD_TAG, 0, data, data.bytes()));
    }

    /** Prepares for the reply to the next request. The caller waits for it, or has it {@linkplain #track tracked}. */
    Reply expect(int tag, Region<?> into, long from, long length) {
        Reply reply = new Reply(state.messaging);
        reply.from(state.context, state.members.peerAt(rank), tag, into).carry(into, from, length);
        reply.start();
        return reply;
    }

    void track(@Nullable Operation operation) {
        if (operation != null) {
            underWay.add(operation);
            operation.listen(this);
            onEnded(operation);
        }
    }

    boolean isQuiet() {
        return underWay.isEmpty();
    }

    /** Whether a {@link #completion} would succeed at once. */
    boolean isIdle() {
        return underWay.isEmpty() && failure == null;
    }

    /** An operation that, once started, ends when all before it have, and fails if one of them did. */
    Operation completion() {
        return new Completion();
    }

    @Override
    public void onEnded(Operation ended) {
        for (Operation first;
                (first = underWay.peek()) != null && (first.isReached() || first instanceof Completion); ) {
            underWay.remove();
            if (first instanceof Completion completion) {
                completion.end();
            } else if (failure == null) {
                failure = first instanceof Reply reply ? reply.problem() : first.failure();
            }
        }
    }

    private final class Completion extends Operation {
        @Override
        protected void begin() {
            underWay.add(this);
            onEnded(this);
        }

        void end() {
            MpiException found = failure;
            failure = null;
            if (found == null) {
                succeed();
            } else {
                fail(found);
            }
        }
    }
}
