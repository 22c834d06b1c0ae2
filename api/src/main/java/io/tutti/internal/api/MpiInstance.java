package io.tutti.internal.api;

import io.tutti.error.MpiException;
import io.tutti.internal.api.trace.Trace;
import io.tutti.internal.collectives.protocol.CollectiveProtocols;
import io.tutti.internal.collectives.protocol.CollectiveSettings;
import io.tutti.internal.control.Bootstrap;
import io.tutti.internal.data.ObjectCodec;
import io.tutti.internal.rma.OpenWindows;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.messaging.Receive;
import io.tutti.internal.runtime.messaging.Send;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.tools.Monitor;
import io.tutti.internal.tracing.record.TraceDirectory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What all communicators of one rank share. */
public final class MpiInstance {
    private static final int BAD_USAGE = 2;

    final Rank rank;
    final CollectiveProtocols protocols;
    final @Nullable Trace trace;
    final StatusCache statuses = new StatusCache();
    final Deque<Send> spareSends = new ArrayDeque<>();
    final Deque<Receive> spareReceives = new ArrayDeque<>();
    private final ObjectCodec codec = new ObjectCodec();
    private final AtomicLong creations = new AtomicLong();
    private final OpenWindows windows = new OpenWindows();
    private final PersistentRequests persistentRequests = new PersistentRequests();
    private final Monitor monitor;
    private final CommunicatorState world;
    private final CommunicatorState self;

    /** Not volatile, since every send reads it. A call that misses the change fails a little later. */
    boolean isClosed;

    public MpiInstance(Bootstrap bootstrap, Settings settings) {
        long startNs = System.nanoTime();
        CollectiveSettings collectives;
        TraceDirectory traceDirectory;
        try {
            collectives = CollectiveSettings.of(settings);
            traceDirectory = Trace.prepare(bootstrap.placement(), settings);
        } catch (MpiException e) {
            // The job cannot start, and this way the launcher says why in one line.
            bootstrap.abort(BAD_USAGE, String.valueOf(e.getMessage()));
            bootstrap.close();
            throw e;
        } catch (RuntimeException | Error e) {
            bootstrap.abandon(e);
            throw e;
        }
        rank = Rank.join(bootstrap, settings, collectives.digest() + Trace.greeting(traceDirectory));
        try {
            Trace.checkAlike(rank.greetings());
            CollectiveSettings.checkAlike(rank.greetings());
            trace = traceDirectory == null ? null : Trace.start(rank, traceDirectory, ContextIds.CLOCKS, startNs);
        } catch (MpiException e) {
            rank.close();
            throw e;
        }
        protocols = new CollectiveProtocols(rank, collectives);
        monitor = new Monitor(rank);
        world = new CommunicatorState(
                this,
                trace,
                ContextIds.derive(0, rank.peerTable().identityOf(0)),
                Members.firstPeers(rank.placement().size()),
                null,
                null);
        self = world.child(world.nextCreation(), new Members(rank.number()), null, null);
    }

    public Rank rank() {
        return rank;
    }

    public Monitor monitor() {
        return monitor;
    }

    public OpenWindows windows() {
        return windows;
    }

    public PersistentRequests persistentRequests() {
        return persistentRequests;
    }

    public CommunicatorState world() {
        return world;
    }

    public CommunicatorState self() {
        return self;
    }

    public boolean isPredefined(CommunicatorState context) {
        return context == world || context == self;
    }

    /** Null unless the rank is traced. */
    public @Nullable Trace trace() {
        return trace;
    }

    /** Ends the whole job. */
    public void abort(int exitCode, String reason) {
        if (trace != null) {
            trace.onAbort();
        }
        rank.bootstrap().abort(exitCode, reason);
    }

    public void close() {
        if (trace == null) {
            leave();
        } else {
            trace.close(this::leave);
        }
    }

    private void leave() {
        monitor.close();
        rank.close();
        isClosed = true;
    }

    public ObjectCodec codec() {
        return codec;
    }

    /** A number for a new context's id that no other call on any rank returns. */
    long freshCreation() {
        return ContextIds.derive(self.id + ContextIds.INTERNAL, creations.incrementAndGet());
    }
}
