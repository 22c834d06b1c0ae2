package io.tutti.internal.api;

import io.tutti.error.ErrorClass;
import io.tutti.internal.collectives.protocol.CollectiveProtocol;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.transport.Daemons;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An accept that the program does not wait for. It takes the steps of a blocking one, on a thread of its own and on a
 * duplicate of the communicator, which leaves the communicator free for other collectives.
 */
public final class PendingAccept extends Operation {
    private final CommunicatorState parent;
    private final CommunicatorState duplicate;
    private final boolean isRoot;
    private final ConnectAccept steps;
    private final ConnectAccept.Opening opening;
    private final CompletableFuture<?> cancellation;
    private final Thread thread = Daemons.named("tutti-accept").newThread(this::accept);
    private volatile @Nullable CommunicatorState joined;

    /** The opening must give up once {@code cancellation} is done. */
    public PendingAccept(
            CommunicatorState parent, int root, ConnectAccept.Opening opening, CompletableFuture<?> cancellation) {
        CommunicatorFactory.checkIntra(parent);
        isRoot = parent.checkRank(root, "root", ErrorClass.ROOT) == parent.rank();
        this.parent = parent;
        this.opening = opening;
        this.cancellation = cancellation;
        duplicate = parent.privateDuplicate();
        steps = new ConnectAccept(duplicate, root, ErrorClass.PORT);
    }

    /** The context of the intercommunicator, once this has succeeded. */
    public CommunicatorState joined() {
        return Objects.requireNonNull(joined);
    }

    @Override
    protected void begin() {
        thread.start();
    }

    private void accept() {
        Runnable end;
        try {
            joined = steps.make(parent, opening).orElse(null);
            end = joined == null ? this::endCancelled : this::succeed;
        } catch (RuntimeException | Error e) {
            end = () -> fail(CollectiveProtocol.failureOf(e));
        }
        duplicate.close();
        parent.progress.tasks().add(end);
    }

    /** Only the root's counts, and only until a caller has come. */
    @Override
    public void cancel() {
        cancellation.complete(null);
    }

    /** Another rank cannot have the root cancel, so there it fails, as an interrupted collective does. */
    @Override
    public void interrupt() {
        if (isRoot) {
            cancel();
        } else {
            thread.interrupt();
        }
    }
}
