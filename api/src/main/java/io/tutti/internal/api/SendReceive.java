package io.tutti.internal.api;

import io.tutti.error.MpiException;
import io.tutti.internal.runtime.messaging.Receive;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.WaitDependency;
import java.util.List;
import java.util.stream.Stream;

/** A send and a receive as one operation. If either fails, the other is stopped. */
public final class SendReceive extends Operation {
    public final Operation receive;
    public final Operation send;
    private final Runnable prepare;
    private boolean isBeginning;

    /** {@code prepare} runs before each start. */
    SendReceive(Operation send, Operation receive, Runnable prepare) {
        this.send = send;
        this.receive = receive;
        this.prepare = prepare;
        send.listen(ended -> settle());
        receive.listen(ended -> settle());
    }

    @Override
    protected void begin() {
        prepare.run();
        isBeginning = true;
        receive.start();
        send.start();
        isBeginning = false;
        settle();
    }

    private void settle() {
        if (isBeginning) {
            return;
        }
        MpiException failure = receive.failure() != null ? receive.failure() : send.failure();
        if (!send.isReached() || !receive.isReached()) {
            // A misfit is the receiver's own affair: the other rank should still get its message.
            if (failure != null && !(receive instanceof Receive half && half.isMisfit())) {
                interrupt();
            }
        } else if (failure != null) {
            fail(failure);
        } else if (send.isCancelled() || receive.isCancelled()) {
            endCancelled();
        } else {
            succeed();
        }
    }

    /** Not {@link #cancel}, which promises no effect: one half may have happened. */
    @Override
    public void interrupt() {
        if (!receive.isReached()) {
            receive.cancel();
        }
        if (!send.isReached()) {
            send.cancel();
        }
    }

    @Override
    public List<WaitDependency> dependencies() {
        return WaitDependency.ofAll(Stream.of(send, receive));
    }

    @Override
    public void onStall() {
        receive.onStall();
    }
}
