package mpi;

import io.tutti.PersistentRequest;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A send or receive that is described once and started many times. Between its runs it is inactive. */
public final class Prequest extends Request {
    private final Supplier<io.tutti.Request> launcher;
    private final Runnable onFree;
    private boolean isFreed;

    Prequest(Handle owner, @Nullable Datatype type, Runnable onFree, Supplier<io.tutti.Request> launcher) {
        super(owner, null, type);
        this.onFree = onFree;
        this.launcher = launcher;
    }

    static Prequest of(Handle owner, @Nullable Datatype type, PersistentRequest described) {
        return new Prequest(owner, type, described::close, () -> {
            described.start();
            return described;
        });
    }

    /** Starts the operation, with what its buffer holds now. Its last run must have ended. */
    public void start() {
        owner.run(() -> {
            if (isFreed) {
                throw new MpiException(ErrorClass.REQUEST, "the persistent request is freed");
            }
            if (operation != null && !test()) {
                throw new MpiException(ErrorClass.REQUEST, "the persistent request is still active");
            }
            operation = launcher.get();
        });
    }

    /** Same as {@link #start}. */
    public void Start() {
        start();
    }

    /** Starts the operations in order, passing over Java nulls. */
    public static void startAll(Prequest[] requests) {
        for (Prequest request : Requests.checked(requests)) {
            if (request != null) {
                request.start();
            }
        }
    }

    /** Same as {@link #startAll}. */
    public static void Startall(Prequest[] requests) {
        startAll(requests);
    }

    @Override
    public void Free() {
        super.Free();
        if (!isFreed) {
            isFreed = true;
            onFree.run();
        }
    }

    /** Returns whether it was freed. */
    @Override
    public boolean isNull() {
        return isFreed;
    }
}
