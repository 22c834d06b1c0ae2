package io.tutti.internal.api;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.Set;

/**
 * A rank's persistent requests. Each keeps its context in use, also past the communicator's close, until it is closed
 * itself or the collector finds that the program has dropped it. Needs the progress lock.
 */
public final class PersistentRequests {
    private final Set<Entry> open = new HashSet<>();
    private final ReferenceQueue<Object> dropped = new ReferenceQueue<>();

    /** One request's use of its context. */
    public final class Entry extends WeakReference<Object> {
        private final CommunicatorState context;

        private Entry(Object request, CommunicatorState context) {
            super(request, dropped);
            this.context = context;
        }

        /** Closing twice is harmless. */
        public void close() {
            if (open.remove(this)) {
                context.release();
            }
        }
    }

    public Entry add(Object request, CommunicatorState context) {
        closeDropped();
        context.retain();
        Entry entry = new Entry(request, context);
        open.add(entry);
        return entry;
    }

    void closeDropped() {
        for (Reference<?> entry; (entry = dropped.poll()) != null; ) {
            ((Entry) entry).close();
        }
    }
}
