package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.RecoveryCalls;
import io.tutti.internal.runtime.recovery.Agreement;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The calls with which the ranks of a communicator go on after some have failed, as in MPI's user-level failure
 * mitigation (ULFM). They work on a communicator that is revoked or has lost ranks.
 *
 * <p>A collective may succeed on some ranks and fail on others, so all must agree on its outcome before any shrinks:
 *
 * <pre>{@code
 * while (true) {
 *     OptionalLong sum = OptionalLong.empty();
 *     try {
 *         sum = OptionalLong.of(ranks.allreduce(part, LongOp.SUM));
 *     } catch (MpiException e) {
 *         ranks.recovery().revoke(); // so that nobody goes on waiting for this rank
 *     }
 *     try {
 *         if (ranks.recovery().agree(sum.isPresent())) {
 *             return sum.getAsLong();
 *         }
 *     } catch (MpiException e) {
 *         // A rank has failed, and agree has thrown on all that are left.
 *     }
 *     ranks = ranks.recovery().shrink();
 * }
 * }</pre>
 *
 * <p>In both catch blocks, rethrow an error whose class is neither {@link ErrorClass#PROC_FAILED} nor {@link
 * ErrorClass#REVOKED}, since trying again would not mend it.
 *
 * <p>Agreeing and shrinking are collective over the ranks that are left, which make these calls in the same order.
 */
public final class Recovery {
    private final Communicator communicator;
    private final CommunicatorState context;
    private final RecoveryCalls recovery;

    Recovery(Communicator communicator) {
        this.communicator = communicator;
        context = communicator.context;
        recovery = new RecoveryCalls(context);
    }

    /**
     * Fails the communicator's messages and collectives on all its ranks, both those under way and all later ones, with
     * {@link ErrorClass#REVOKED}. Any rank may call it, and it does not wait.
     */
    public void revoke() {
        locked("revoke", () -> {
            recovery.revoke();
            return this;
        });
    }

    /** Returns whether this rank has heard that the communicator is revoked. */
    public boolean isRevoked() {
        return locked("isRevoked", recovery::isRevoked);
    }

    /** Returns the ranks that this one knows to have failed, oldest first. One that has closed has not failed. */
    public Group failed() {
        return new Group(context.instance(), locked("failed", recovery::failed));
    }

    /** Acknowledges all {@link #failed} ranks and returns them. Receives from any source then work without them. */
    public Group acknowledgeFailures() {
        return acknowledgeFailures(Integer.MAX_VALUE);
    }

    /** Acknowledges at most the first {@code count} {@link #failed} ranks, and returns all acknowledged so far. */
    public Group acknowledgeFailures(int count) {
        return new Group(context.instance(), locked("acknowledgeFailures", () -> recovery.acknowledge(count)));
    }

    /** Returns whether all ranks gave true, as {@link #agree(int)} does for bits. */
    public boolean agree(boolean flag) {
        return agree(flag ? 1 : 0) != 0;
    }

    /**
     * Returns the bits that all ranks gave; in an intercommunicator, all of the remote group. The outcome is the same
     * on every rank, whichever fail meanwhile.
     *
     * @throws MpiException with {@link ErrorClass#PROC_FAILED}, on all ranks or on none, if a rank has failed and not
     *     all had acknowledged that. It is then among the {@link #failed} on every rank.
     */
    public int agree(int flags) {
        return run("agree", flags, this::flagsOf);
    }

    /** Starts {@link #agree(int)}. It is the request's value that throws if a failure was not acknowledged. */
    public ValueRequest<Integer> startAgree(int flags) {
        return start("startAgree", flags, this::flagsOf);
    }

    /**
     * Returns a communicator of the ranks that have neither failed nor closed, in their order and with no topology. All
     * get the same ranks. One that fails during the call may be among them, and then fails the next call that needs it.
     */
    public Communicator shrink() {
        return run("shrink", 0, this::survivorsOf);
    }

    /** Starts {@link #shrink}. */
    public ValueRequest<Communicator> startShrink() {
        return start("startShrink", 0, this::survivorsOf);
    }

    private int flagsOf(Agreement agreement) {
        return Waits.locked(context.progress(), () -> recovery.flagsOf(agreement));
    }

    private Communicator survivorsOf(Agreement agreement) {
        return communicator.wrap(recovery.survivorsOf(agreement));
    }

    private <T> T run(String call, int flags, Function<Agreement, T> outcome) {
        return context.call(call, () -> {
            Agreement agreement = newAgreement(flags);
            context.run(agreement);
            return outcome.apply(agreement);
        });
    }

    private <T> ValueRequest<T> start(String call, int flags, Function<Agreement, T> outcome) {
        return context.call(call, () -> {
            Agreement agreement = newAgreement(flags);
            return communicator
                    .nonBlocking()
                    .launch(new ValueRequest<>(communicator, call, agreement, () -> outcome.apply(agreement)));
        });
    }

    private Agreement newAgreement(int flags) {
        return Waits.locked(context.progress(), () -> recovery.newAgreement(flags));
    }

    private <T> T locked(String call, Supplier<T> body) {
        return context.call(call, () -> Waits.locked(context.progress(), body));
    }
}
