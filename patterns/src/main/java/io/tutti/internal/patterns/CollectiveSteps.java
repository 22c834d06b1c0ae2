package io.tutti.internal.patterns;

import io.tutti.Communicator;
import io.tutti.attribute.AttributeKey;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.op.LongOp;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the steps of one collective call so that each succeeds on all ranks or throws on all. */
public final class CollectiveSteps {
    private static final long NOBODY = Long.MAX_VALUE;

    /** A new duplicate would cost more than a small call, so a communicator keeps one until it is closed. */
    private static final AttributeKey<Communicator> DUPLICATE = AttributeKey.of(
            "duplicate for records", (owner, duplicate) -> Optional.empty(), (owner, duplicate) -> duplicate.close());

    private final Communicator ranks;
    private final String call;

    public CollectiveSteps(Communicator ranks, String call) {
        this.ranks = ranks;
        this.call = call;
    }

    /** Fails unless the ranks are in the same call, and describe its arguments in the same words. */
    public void requireSame(Supplier<String> arguments) {
        String[] own = {""};
        Throwable failure = null;
        try {
            own[0] = arguments.get();
        } catch (RuntimeException e) {
            failure = e;
        }
        if (!vote(failure, own[0])) {
            throw error(ErrorClass.NOT_SAME, "the ranks differ in the call or its arguments; this one gave " + own[0]);
        }
    }

    /** Runs a step in which no rank waits for another. */
    public void run(Runnable step) {
        get(() -> {
            step.run();
            return true;
        });
    }

    /** Like {@link #run}, for a step with a result. */
    public <T> T get(Supplier<T> step) {
        T result;
        try {
            result = step.get();
        } catch (RuntimeException | Error e) {
            vote(e, "");
            throw e;
        }
        vote(null, "");
        return result;
    }

    /** Runs a step that communicates. It gets a duplicate, so that a failure can free the ranks that wait. */
    public <T> T communicate(Function<Communicator, T> step) {
        Communicator duplicate = ranks.attributes().get(DUPLICATE).orElseGet(this::keepDuplicate);
        duplicate.setObjectPolicy(ranks.objectPolicy());
        duplicate.setErrorHandler(ranks.errorHandler());
        try {
            return get(() -> {
                try {
                    return step.apply(duplicate);
                } catch (RuntimeException | Error e) {
                    duplicate.recovery().revoke();
                    throw e;
                }
            });
        } catch (RuntimeException | Error e) {
            ranks.attributes().remove(DUPLICATE);
            throw e;
        }
    }

    private Communicator keepDuplicate() {
        Communicator duplicate = ranks.duplicate();
        ranks.attributes().set(DUPLICATE, duplicate);
        return duplicate;
    }

    /** Returns an error that names the call and this rank. */
    public MpiException error(ErrorClass errorClass, String problem) {
        return error(errorClass, problem, null);
    }

    public MpiException error(ErrorClass errorClass, String problem, @Nullable Throwable cause) {
        return new MpiException(errorClass, call + " on rank " + ranks.rank() + ": " + problem, cause);
    }

    /** Throws if any rank has failed, and else returns whether all gave the same text. */
    private boolean vote(@Nullable Throwable failure, String text) {
        long digest = digestOf(call + text);
        // The least complement of a value gives its greatest.
        long[] ballot = {failure == null ? NOBODY : priorityOf(failure), digest, ~digest};
        Buffer<long[]> buffer = Buffer.of(ballot);
        ranks.allreduce(buffer, buffer, LongOp.MIN);
        if (ballot[0] == NOBODY) {
            return ballot[1] == ~ballot[2];
        }
        int culprit = (int) (ballot[0] % ranks.size());
        int code = ranks.broadcast(classOf(failure).code(), culprit);
        Object description = failure instanceof MpiException ? failure.getMessage() : failure;
        String reason = ranks.broadcastObject(String.valueOf(description), String.class, culprit);
        if (failure instanceof Error own) {
            throw own;
        } else if (failure instanceof RuntimeException own && (culprit == ranks.rank() || !isRevocation(own))) {
            throw own;
        }
        throw error(ErrorClass.ofCode(code), "rank " + culprit + " failed: " + reason);
    }

    /** FNV-1a. With 64 bits, unlike a string's own hash, different texts all but never agree. */
    private static long digestOf(String text) {
        long digest = 0xCBF29CE484222325L;
        for (int i = 0; i < text.length(); i++) {
            digest = (digest ^ text.charAt(i)) * 0x100000001B3L;
        }
        return digest;
    }

    /** A revocation only follows from another rank's failure, so it comes last. */
    private long priorityOf(Throwable failure) {
        return ranks.rank() + (isRevocation(failure) ? (long) ranks.size() : 0);
    }

    private static boolean isRevocation(Throwable failure) {
        return classOf(failure).equals(ErrorClass.REVOKED);
    }

    private static ErrorClass classOf(@Nullable Throwable failure) {
        return failure instanceof MpiException error ? error.errorClass() : ErrorClass.OTHER;
    }
}
