package io.tutti.internal.rma;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.messaging.Envelope;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A window as one rank has it. {@link WindowSetup} makes them. */
public final class OpenWindow {
    private final WindowState state;
    private final Targets targets;
    private final Epochs epochs;
    private final Accesses accesses;
    private final OpenWindows siblings;
    private final WindowServer server;

    OpenWindow(Rank rank, WindowState state, Target[] all, OpenWindows siblings) {
        this.state = state;
        this.siblings = siblings;
        targets = new Targets(state, all, rank.placement());
        epochs = new Epochs(state, targets);
        accesses = new Accesses(epochs);
        server = state.locked(() -> new WindowServer(state, rank.actors()));
        state.runLocked(server::resume);
        siblings.add(targets);
    }

    public Epochs epochs() {
        return epochs;
    }

    public Accesses accesses() {
        return accesses;
    }

    /** How many requests this rank has sent for the window. Needs the progress lock. */
    public long requestsSent() {
        return state.requestsSent;
    }

    public void checkOpen() {
        targets.checkOpen();
    }

    public PartGeometry partOf(int rank) {
        return targets.at(rank).part;
    }

    /** The memory of a rank's part, if it is mapped here. It stays mapped for as long as the buffer is reachable. */
    public ByteBuffer memoryOf(int rank) {
        if (targets.at(rank) instanceof MappedTarget near) {
            return near.store.asByteBuffer();
        }
        throw new MpiException(ErrorClass.RMA_FLAVOR, "the part of rank " + rank + " is not mapped by this rank");
    }

    public long attach(Region<?> memory) {
        return state.locked(() -> attachments().attach(memory));
    }

    public void detach(long address) {
        state.runLocked(() -> attachments().detach(address));
    }

    private PrivateStore attachments() {
        if (partOf(state.self).isDynamic() && state.store() instanceof PrivateStore store) {
            return store;
        }
        throw new MpiException(ErrorClass.RMA_FLAVOR, "only a dynamic window has attachments");
    }

    /** Orders this thread's own loads and stores with the operations on its memory. */
    public void sync() {
        targets.checkOpen();
        VarHandle.fullFence();
        if (!targets.areAllNear()) {
            state.runLocked(state.progress::poll);
        }
    }

    /** Returns the value with which a {@code long} of this rank's part satisfies a condition, if it does in time. */
    public OptionalLong awaitSignal(long displacement, LongPredicate condition, int sender, long timeoutNs) {
        Extent cell = new Extent(targets.at(state.self).offsetOf(displacement, Long.BYTES), 1, AtomicType.LONG.type());
        SignalWatch watch = new SignalWatch(state.locked(() -> state.store().watch(cell)), condition);
        boolean isGiven = state.locked(() -> state.awaitSignal(
                watch,
                () -> sender == Envelope.ANY ? desertion() : state.absence(sender, "it gave the signal"),
                timeoutNs));
        if (watch.thrown != null) {
            throw watch.thrown;
        }
        return isGiven ? OptionalLong.of(watch.seen) : OptionalLong.empty();
    }

    /** Another thread of this rank could still give the signal, if there is one. */
    private @Nullable MpiException desertion() {
        MpiException loss = state.loss();
        if (loss != null) {
            return loss;
        }
        MpiException absence = state.absence(state.self, "the signal came");
        for (int rank = 0; rank < state.size() && state.progress.isSingleThreaded(); rank++) {
            if (rank != state.self && (absence = state.absence(rank, "it gave the signal")) == null) {
                return null;
            }
        }
        return absence;
    }

    /** Completes this rank's operations and waits for the others to close; if patient, whatever they are doing. */
    public synchronized void close(boolean isPatient) {
        if (!epochs.close()) {
            return;
        }
        WindowClose closing = new WindowClose(state, targets.checkOpen(), isPatient);
        targets.close();
        siblings.remove(targets);
        try {
            targets.flushAll();
        } finally {
            state.runLocked(() -> closing.run(server));
        }
    }

    /** Keeps what a test throws for the waiting thread, since any thread that polls may test it. */
    private static final class SignalWatch implements BooleanSupplier {
        private final LongSupplier signal;
        private final LongPredicate condition;
        private long seen;
        private @Nullable RuntimeException thrown;

        SignalWatch(LongSupplier signal, LongPredicate condition) {
            this.signal = signal;
            this.condition = condition;
        }

        @Override
        public boolean getAsBoolean() {
            try {
                seen = signal.getAsLong();
                return condition.test(seen);
            } catch (AccumulateLock.Taken taken) {
                return false;
            } catch (RuntimeException e) {
                thrown = e;
                return true;
            }
        }
    }
}
