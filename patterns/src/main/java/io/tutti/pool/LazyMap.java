package io.tutti.pool;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Spliterator;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The outcomes of a {@code map}. The thread that takes them also reads the values, a bounded number ahead. */
final class LazyMap<T extends @Nullable Object, R extends @Nullable Object> extends Submission
        implements Spliterator<Outcome<T, R>> {
    /** Short tasks go in batches that take about this long, which hides the cost of a message. */
    private static final long BATCH_NS = 10_000_000;

    private static final int MAX_BATCH = 1024;

    /** So many keep the other workers busy while an ordered map waits for a slow task. */
    private static final int BATCHES_PER_WORKER = 32;

    private static final Part CANCELLED = new Part(-1, List.of(), List.of(), 0);

    private record Part(long first, List<@Nullable Object> values, List<@Nullable Object> results, long costNs) {}

    private final Dispatcher dispatcher;
    private final Spliterator<? extends T> inputs;
    private final boolean isOrdered;
    private final BlockingQueue<Part> arrived = new LinkedBlockingQueue<>();
    private final Map<Long, Part> early = new HashMap<>();
    private volatile boolean isClosed;
    private Part current = CANCELLED;
    private int position;
    private int batchSize = 1;
    private long read;
    private long delivered;
    private boolean hasMoreInputs = true;

    LazyMap(Dispatcher dispatcher, Object function, Spliterator<? extends T> inputs, boolean isOrdered) {
        super(function, Math.max(0, inputs.getExactSizeIfKnown()));
        this.dispatcher = dispatcher;
        this.inputs = inputs;
        this.isOrdered = isOrdered;
    }

    @Override
    void onEnded(Batch batch, List<@Nullable Object> results, long costNs) {
        arrived.add(new Part(batch.first(), batch.values(), results, costNs));
    }

    @Override
    void cancel() {
        dispatcher.cancel(this, true);
        isClosed = true;
        arrived.add(CANCELLED);
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // the values came from the inputs
    public boolean tryAdvance(Consumer<? super Outcome<T, R>> action) {
        try {
            if (position == current.values.size() && !advance()) {
                return false;
            }
            int index = position++;
            action.accept(new Outcome<>((T) current.values.get(index), current.results.get(index)));
            return true;
        } catch (RuntimeException | Error e) {
            cancel();
            throw e;
        }
    }

    private boolean advance() {
        readAhead();
        if (delivered == read) {
            return false;
        }
        Part part = early.remove(delivered);
        while (part == null) {
            part = take();
            if (isOrdered && part.first != delivered) {
                early.put(part.first, part);
                part = null;
            }
        }
        current = part;
        position = 0;
        delivered += part.values.size();
        return true;
    }

    private void readAhead() {
        long limit = (long) BATCHES_PER_WORKER * batchSize * Math.max(1, dispatcher.workers());
        while (hasMoreInputs && !isClosed && read - delivered + batchSize <= limit) {
            List<@Nullable Object> values = new ArrayList<>(batchSize);
            Consumer<T> add = values::add;
            while (hasMoreInputs && values.size() < batchSize) {
                hasMoreInputs = inputs.tryAdvance(add);
            }
            if (!values.isEmpty()) {
                read += values.size();
                dispatcher.add(this, values);
            }
        }
        if (isClosed && (hasMoreInputs || delivered < read)) {
            throw cancellation();
        }
    }

    private Part take() {
        Part part;
        try {
            part = arrived.take();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the thread was interrupted, so the map is cancelled");
        }
        if (part.values.isEmpty()) {
            throw cancellation();
        }
        long fitting = BATCH_NS * part.values.size() / Math.max(1, part.costNs);
        // It grows slowly, since a few quick tasks say little about the rest.
        batchSize = (int) Math.max(1, Math.min(fitting, Math.min(MAX_BATCH, 2L * part.values.size())));
        return part;
    }

    private static CancellationException cancellation() {
        return new CancellationException(
                "the map is cancelled: its stream was closed or has failed, or its pool ended");
    }

    @Override
    public @Nullable Spliterator<Outcome<T, R>> trySplit() {
        return null;
    }

    @Override
    public long estimateSize() {
        return Long.MAX_VALUE;
    }

    @Override
    public int characteristics() {
        return NONNULL | (isOrdered ? ORDERED : 0);
    }
}
