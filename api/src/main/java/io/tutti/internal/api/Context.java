package io.tutti.internal.api;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.protocol.Protocol;
import io.tutti.internal.collectives.schedule.Layout;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.messaging.Messaging;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.Progress;
import java.util.List;

/**
 * A communicator without its methods: a group of ranks, and an id that keeps their messages apart from all others.
 * Point-to-point messages travel under the id, and collectives under the next number.
 */
public final class Context {
    final Instance instance;
    final Progress progress;
    final Messaging messaging;
    final long id;
    final Members members;
    private final int rank;
    private final Protocol protocol;

    Context(Instance instance, long id, Members members) {
        this.instance = instance;
        this.id = id;
        this.members = members;
        progress = instance.rank.progress();
        messaging = instance.rank.messaging();
        rank = members.rankOf(instance.rank.number());
        List<Integer> nodeOfPeer = instance.rank.placement().nodes();
        protocol = instance.protocols.open(
                id + 1,
                members,
                Layout.of(rank, members.peers().map(nodeOfPeer::get).toArray()));
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return members.size();
    }

    public Progress progress() {
        return progress;
    }

    Protocol protocol() {
        return protocol;
    }

    /** Turns a failure into what the user's call throws. Call it without the progress lock. */
    public MpiException report(String call, MpiException failure) {
        return instance.rank.report(call, failure);
    }

    /** Starts an operation, and leaves it running. */
    public void start(Operation operation) {
        progress.enter();
        try {
            operation.start();
        } finally {
            progress.exit();
        }
    }

    /** Runs an operation to its end, and throws what went wrong. */
    public void run(Operation operation) {
        progress.enter();
        try {
            operation.start();
            finish(operation);
        } finally {
            progress.exit();
        }
    }

    /** Waits for a started operation, and throws what went wrong. Needs the progress lock. */
    void finish(Operation operation) {
        progress.finish(operation);
        MpiException failure = operation.isCancelled() ? interrupted() : operation.failure();
        if (failure != null) {
            throw failure;
        }
    }

    public static MpiException interrupted() {
        return new MpiException(ErrorClass.OTHER, "the thread was interrupted", new InterruptedException());
    }

    /** Checks a rank that the user gave as the {@code role} of a call. */
    int checkRank(int candidate, String role, ErrorClass errorClass) {
        if (candidate < 0 || candidate >= size()) {
            throw new MpiException(
                    errorClass, "the %s is %d, but the ranks are 0 to %d".formatted(role, candidate, size() - 1));
        }
        return candidate;
    }

    static Region<?> writable(Buffer<?> buffer) {
        Region<?> region = Region.of(buffer);
        if (!region.isWritable()) {
            throw new MpiException(ErrorClass.BUFFER, "cannot receive into " + region + ", which is read-only");
        }
        return region;
    }
}
