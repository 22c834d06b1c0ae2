package io.tutti.internal.api.trace;

import static io.tutti.internal.tracing.format.Otf2.SYNC_MEMORY;
import static io.tutti.internal.tracing.format.Otf2.SYNC_NONE;
import static io.tutti.internal.tracing.format.Otf2.SYNC_PROCESSES;
import static io.tutti.internal.tracing.format.Otf2.UNDEFINED;

import io.tutti.buffer.Buffer;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.rma.LockMode;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.tracing.format.Event;
import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.format.Otf2.AtomicType;
import io.tutti.internal.tracing.format.Otf2.CollectiveOp;
import io.tutti.internal.tracing.record.Definition.Ranks;
import io.tutti.internal.tracing.record.Definition.Routine;
import io.tutti.internal.tracing.record.Definition.Win;
import io.tutti.internal.tracing.record.Location;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Records a window's operations and epochs. The hooks run once a call has succeeded; until one reads the clock, its
 * events have the time of the call's start.
 */
public final class WindowTracer extends Tracer {
    private static final int ALL_RANKS = UNDEFINED;

    /** Each target has one lock. */
    private static final int LOCK = 0;

    private final CommunicatorState context;
    private final boolean allocates;

    // Operations that end with their epoch or a flush are counted for each target, so that none has to be remembered.
    private final AtomicLongArray issued;
    private final AtomicLongArray endedHere;
    private final AtomicLongArray endedThere;

    private int id = UNDEFINED;
    private volatile int origins;
    private volatile int targets;
    private volatile boolean isClosed;

    /** {@code key} is the window's own id. */
    public WindowTracer(CommunicatorState context, long key, boolean allocates) {
        super(context.tracer().trace, key, context.tracer().hasEvents);
        this.context = context;
        this.allocates = allocates;
        int size = trace == null ? 0 : context.size();
        issued = new AtomicLongArray(size);
        endedHere = new AtomicLongArray(size);
        endedThere = new AtomicLongArray(size);
    }

    @Override
    Map<String, Routine> routines() {
        return isClosed ? Map.of() : Routines.OF_WINDOWS;
    }

    public void onCreated(@Nullable Location at) {
        if (at != null && hasEvents) {
            id = trace().recorder.define(new Win(key, context.tracer().definition()));
            at.write(Event.RMA_COLLECTIVE_BEGIN);
            at.tick().write(Event.RMA_WIN_CREATE, id);
            end(at, allocates ? CollectiveOp.CREATE_HANDLE_AND_ALLOCATE : CollectiveOp.CREATE_HANDLE, SYNC_PROCESSES);
        }
    }

    /** Records a call whose events follow from its name alone. */
    public void onDone(@Nullable Location at, String call) {
        if (at == null) {
            return;
        }
        switch (call) {
            case "fence" -> {
                at.write(Event.RMA_COLLECTIVE_BEGIN);
                complete(at.tick(), ALL_RANKS, true);
                end(at, CollectiveOp.BARRIER, SYNC_PROCESSES | SYNC_MEMORY);
            }
            case "close", "free" -> {
                isClosed = true;
                at.write(Event.RMA_COLLECTIVE_BEGIN);
                complete(at.tick(), ALL_RANKS, true);
                at.write(Event.RMA_WIN_DESTROY, id);
                end(
                        at,
                        allocates ? CollectiveOp.DESTROY_HANDLE_AND_DEALLOCATE : CollectiveOp.DESTROY_HANDLE,
                        SYNC_PROCESSES | SYNC_MEMORY);
            }
            case "attach", "detach" -> {
                at.write(Event.RMA_COLLECTIVE_BEGIN);
                end(at.tick(), call.equals("attach") ? CollectiveOp.ALLOCATE : CollectiveOp.DEALLOCATE, SYNC_NONE);
            }
            case "post" -> at.tick().write(Event.RMA_GROUP_SYNC, SYNC_NONE, id, origins);
            case "start" -> at.tick().write(Event.RMA_GROUP_SYNC, SYNC_PROCESSES, id, targets);
            case "complete" -> {
                complete(at.tick(), ALL_RANKS, true);
                at.write(Event.RMA_GROUP_SYNC, SYNC_MEMORY, id, targets);
            }
            case "awaitOrigins" -> at.tick().write(Event.RMA_GROUP_SYNC, SYNC_PROCESSES | SYNC_MEMORY, id, origins);
            case "lockAll" -> recordLock(at, ALL_RANKS, Otf2.LOCK_SHARED, true);
            case "unlockAll" -> recordUnlock(at, ALL_RANKS);
            case "flushAll", "flushLocalAll" -> complete(at.tick(), ALL_RANKS, call.equals("flushAll"));
            case "sync" -> at.write(Event.RMA_SYNC, id, context.rank(), Otf2.SYNC_TYPE_MEMORY);
            default -> {}
        }
    }

    private void end(Location at, CollectiveOp op, int level) {
        at.write(Event.RMA_COLLECTIVE_END, op.code(), level, id, UNDEFINED);
    }

    /** Keeps the group of an epoch that has just begun, for its events. */
    public void setGroup(boolean isOfOrigins, Members group) {
        if (trace != null && hasEvents) {
            int number = trace.recorder.intern(new Ranks(group.peers().boxed().toList()));
            if (isOfOrigins) {
                origins = number;
            } else {
                targets = number;
            }
        }
    }

    public void onLock(@Nullable Location at, int rank, LockMode mode, boolean isTaken) {
        if (at != null && rank >= 0) {
            recordLock(at, rank, mode == LockMode.SHARED ? Otf2.LOCK_SHARED : Otf2.LOCK_EXCLUSIVE, isTaken);
        }
    }

    private void recordLock(Location at, int rank, int type, boolean isTaken) {
        if (isTaken) {
            at.write(Event.RMA_REQUEST_LOCK, id, rank, LOCK, type);
        }
        at.tick().write(isTaken ? Event.RMA_ACQUIRE_LOCK : Event.RMA_TRY_LOCK, id, rank, LOCK, type);
    }

    public void onUnlock(@Nullable Location at, int rank) {
        if (at != null) {
            recordUnlock(at, rank);
        }
    }

    private void recordUnlock(Location at, int rank) {
        complete(at.tick(), rank, true);
        at.write(Event.RMA_RELEASE_LOCK, id, rank, LOCK);
    }

    public void onFlush(@Nullable Location at, int rank, boolean isRemote) {
        if (at != null) {
            complete(at.tick(), rank, isRemote);
        }
    }

    public void onPut(@Nullable Location at, int rank, Buffer<?> data) {
        if (at != null) {
            at.write(Event.RMA_PUT, id, rank, data.bytes(), issue(at, rank));
        }
    }

    public void onGet(@Nullable Location at, int rank, Buffer<?> into) {
        if (at != null) {
            at.write(Event.RMA_GET, id, rank, into.bytes(), issue(at, rank));
        }
    }

    public void onAccumulate(@Nullable Location at, int rank, Buffer<?> data, @Nullable Buffer<?> old) {
        if (at != null) {
            AtomicType type = old == null ? AtomicType.ACCUMULATE : AtomicType.FETCH_AND_ACCUMULATE;
            at.write(
                    Event.RMA_ATOMIC,
                    id,
                    rank,
                    type.code(),
                    data.bytes(),
                    old == null ? 0 : old.bytes(),
                    issue(at, rank));
        }
    }

    public void onPutAndSignal(@Nullable Location at, int rank, Buffer<?> data, boolean addsOne) {
        if (at != null) {
            onPut(at, rank, data);
            AtomicType type = addsOne ? AtomicType.INCREMENT : AtomicType.ACCUMULATE;
            at.write(Event.RMA_ATOMIC, id, rank, type.code(), Long.BYTES, 0, issue(at, rank));
            at.write(Event.RMA_SYNC, id, rank, Otf2.SYNC_TYPE_NOTIFY_OUT);
        }
    }

    /** Called within the call. A negative sender is any. */
    public void onSignal(int sender) {
        if (trace != null) {
            Location at = here();
            at.write(Event.RMA_WAIT_CHANGE, id);
            at.tick().write(Event.RMA_SYNC, id, Math.max(sender, UNDEFINED), Otf2.SYNC_TYPE_NOTIFY_IN);
        }
    }

    /** Records an atomic on one value, which is complete when it returns. */
    public void onAtomic(@Nullable Location at, String call, int rank, long bytes) {
        if (at != null) {
            AtomicType type =
                    switch (call) {
                        case "increment" -> AtomicType.FETCH_AND_INCREMENT;
                        case "add" -> AtomicType.FETCH_AND_ADD;
                        case "exchange" -> AtomicType.SWAP;
                        case "testAndSet" -> AtomicType.TEST_AND_SET;
                        case "compareAndSwap" -> AtomicType.COMPARE_AND_SWAP;
                        default -> AtomicType.FETCH_AND_ACCUMULATE;
                    };
            long sent = type == AtomicType.COMPARE_AND_SWAP ? 2 * bytes : call.equals("get") ? 0 : bytes;
            int number = trace().recorder.nextOperation();
            at.write(Event.RMA_ATOMIC, id, rank, type.code(), sent, bytes, number);
            at.tick().write(Event.RMA_OP_COMPLETE_BLOCKING, id, number);
        }
    }

    /** Returns a number for an operation. Within a call that returns a request, it is that request's. */
    private long issue(Location at, int rank) {
        if (!at.takesEvents()) {
            return UNRECORDED;
        }
        if (at.isNested()) {
            int number = trace().recorder.nextOperation();
            trace().memo().operation = number;
            return number;
        }
        return numberOf(rank, issued.getAndIncrement(rank));
    }

    /** Odd, unlike those of requests. */
    private long numberOf(int rank, long count) {
        return 2 * (count * issued.length() + rank) + 1;
    }

    private void complete(Location at, int rank, boolean isRemote) {
        int last = rank == ALL_RANKS ? issued.length() - 1 : rank;
        for (int target = Math.max(rank, 0); target <= last; target++) {
            long count = issued.get(target);
            catchUp(at, Event.RMA_OP_COMPLETE_BLOCKING, endedHere, target, count);
            if (isRemote) {
                catchUp(at, Event.RMA_OP_COMPLETE_REMOTE, endedThere, target, count);
            }
        }
    }

    private void catchUp(Location at, Event event, AtomicLongArray ended, int target, long count) {
        if (ended.get(target) < count) {
            for (long next = ended.getAndAccumulate(target, count, Math::max); next < count; next++) {
                at.write(event, id, numberOf(target, next));
            }
        }
    }

    @Override
    int recordStart(Location at, Operation operation) {
        return trace().memo().takeOperation();
    }

    @Override
    void recordTest(Location at, Operation operation, int number) {
        at.write(Event.RMA_OP_TEST, id, number);
    }

    @Override
    void recordEnd(Location at, Operation operation, int number) {
        at.write(Event.RMA_OP_COMPLETE_NON_BLOCKING, id, number);
    }
}
