package io.tutti.internal.rma;

import io.tutti.buffer.Datatype;
import io.tutti.internal.data.Element;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.Rank;
import io.tutti.op.Operator;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.agrona.BufferUtil;
import org.jspecify.annotations.Nullable;

/**
 * Memory in a file that the ranks of a node have mapped, after the {@link SyncState} block. Any thread may use it. The
 * collector unmaps it when the last view is gone, so no access can outlive the mapping.
 *
 * <p>An aligned element of one word is updated by the processor's atomic instructions. Pairs, complex numbers and
 * unaligned elements are updated under the control block's guard. The way depends only on the type and the address, so
 * all who update an element take the same.
 */
@SuppressWarnings("ReachabilityFenceUsage") // an access that throws has not touched memory
final class MappedStore implements WindowStore {
    private static final int BATCH_BYTES = 2048;

    final SyncState sync;
    final Region<byte[]> memory;

    private final AccumulateLock accumulateLock;
    private final ByteBuffer exposed;
    private final AtomicReference<@Nullable Batch> spareBatch = new AtomicReference<>();

    MappedStore(MappedByteBuffer file, int ranks, Rank rank) {
        int start = SyncState.bytes(ranks);
        sync = new SyncState(file, ranks);
        accumulateLock = new AccumulateLock(sync.guardWord(), rank);
        exposed = file.slice(start, file.capacity() - start);
        memory = Region.ofMemory(null, BufferUtil.address(exposed), exposed.capacity(), file);
    }

    private MappedStore(MappedStore same, AccumulateLock accumulateLock) {
        this.accumulateLock = accumulateLock;
        sync = same.sync;
        exposed = same.exposed;
        memory = same.memory;
    }

    /** The same memory, for callers that have the progress lock. Its updates may throw {@link AccumulateLock.Taken}. */
    WindowStore impatient() {
        return new MappedStore(this, accumulateLock.impatient());
    }

    /** A slice cannot be unmapped by hand, and keeps the mapping alive. */
    ByteBuffer asByteBuffer() {
        sync.markLent();
        return exposed.slice().order(ByteOrder.nativeOrder());
    }

    @Override
    public Region<?> view(Extent extent) {
        return extent.in(memory, 0);
    }

    @Override
    public LongSupplier watch(Extent cell) {
        long address = view(cell).address();
        if (!Bits.isAligned(address, Long.BYTES)) {
            return () -> compareAndSwap(cell, 0, 0);
        }
        return () -> AtomicType.LONG.fetchAndOp(this, address, Operator.NO_OP, 0);
    }

    @Override
    public long compareAndSwap(Extent cell, long expected, long value) {
        Region<?> view = view(cell);
        if (view.isContiguous() && Bits.isAligned(view.address(), (int) view.bytes())) {
            return compareAndSwap(view.address() - memory.address(), (int) view.bytes(), expected, value);
        }
        accumulateLock.enter();
        try {
            return WindowStore.swapAlone(view, expected, value);
        } finally {
            accumulateLock.exit();
        }
    }

    /** The caller has checked the offset's range and alignment. */
    long compareAndSwap(long offset, int width, long expected, long value) {
        long old = Bits.compareAndExchange(memory.address() + offset, width, expected, value);
        Reference.reachabilityFence(this);
        return old;
    }

    @Override
    public void accumulate(Update update) {
        Region<?> view = view(update.extent());
        Element unit = update.extent().type().unit();
        boolean isOneWord = unit.size() == unit.wordBytes();
        if (isOneWord && update.isAligned(unit.size())) {
            applyByWords(update, view, unit.size());
            return;
        }
        // Once for the whole update, so that one which cannot have the guard has changed nothing.
        accumulateLock.enter();
        try {
            if (isOneWord) {
                applyByWords(update, view, unit.size());
            } else {
                update.applyAlone(view, 0, update.length());
            }
        } finally {
            accumulateLock.exit();
        }
    }

    /** Needs the guard, unless the whole update is aligned. */
    private void applyByWords(Update update, Region<?> view, int width) {
        Batch spare = spareBatch.getAndSet(null);
        Batch batch = spare != null ? spare : new Batch();
        batch.apply(update, view, width);
        spareBatch.setRelease(batch);
    }

    /** Computes the new values of many elements at once, and installs each unless it has changed meanwhile. */
    private final class Batch {
        private final Region<?> before = Region.allocate(Datatype.LONG, BATCH_BYTES);
        private final Region<?> after = Region.allocate(Datatype.LONG, BATCH_BYTES);
        private long done;

        void apply(Update update, Region<?> view, int width) {
            done = 0;
            update.extent().type().walk(update.from(), update.length(), (runOffset, length, element) -> {
                long offset = update.extent().offset() + runOffset;
                if (Bits.isAligned(offset | length, width)) {
                    for (long at = 0; at < length; at += BATCH_BYTES) {
                        install(update, offset + at, done + at, (int) Math.min(BATCH_BYTES, length - at), width);
                    }
                } else {
                    update.applyAlone(view, done, length);
                }
                done += length;
            });
        }

        private void install(Update update, long offset, long at, int bytes, int width) {
            Region.copy(memory, offset, before, 0, bytes);
            update.reducer().combine(update.operand(), at, before, 0, after, 0, bytes);
            for (int i = 0; i < bytes; ) {
                long expected = Bits.load(before.base(), before.address() + i, width);
                long seen = compareAndSwap(
                        offset + i, width, expected, Bits.load(after.base(), after.address() + i, width));
                if (seen == expected) {
                    i += width;
                } else {
                    Bits.store(before.base(), before.address() + i, width, seen);
                    update.reducer().combine(update.operand(), at + i, before, i, after, i, width);
                }
            }
            Region<?> result = update.result();
            if (result != null) {
                Region.copy(before, 0, result, at, bytes);
            }
        }
    }
}
