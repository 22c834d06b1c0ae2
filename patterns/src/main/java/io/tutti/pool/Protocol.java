package io.tutti.pool;

import io.tutti.Communicator;
import io.tutti.ErrorHandler;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The messages between rank 0 and a worker. Both count the worker's assignments from 0, and the worker answers them in
 * order, so that an assignment or an answer that cannot be decoded is still known by its place.
 *
 * <pre>
 * to the worker, with tagOf(number):  Assignment
 * to the worker, with CONTROL:        Withdraw ... Stop
 * to rank 0, with REPLY:              Ready, then Results, Refused or Withdrawn for each assignment, then Stopped
 * </pre>
 */
final class Protocol {
    static final int ROOT = 0;
    static final int CONTROL = 0;
    static final int REPLY = 1;

    /** What a byte adds to the cost of a batch. It is high, so that large values and results go in small batches. */
    static final long NS_PER_BYTE = 20;

    private static final int FIRST_ASSIGNMENT_TAG = 2;
    private static final int ASSIGNMENT_TAGS = 1 << 30;

    private Protocol() {}

    /** The function is a {@link TaskFunction}, or its index among the {@link WorkerSetup}'s. */
    record Assignment(Object function, List<@Nullable Object> values) {}

    /** What becomes of an assignment that has started when it is withdrawn. */
    enum IfStarted {
        FINISH,
        SKIP_THE_REST,
        INTERRUPT
    }

    record Withdraw(long number, IfStarted ifStarted) {}

    /** Has a reason if the pool did not start. */
    record Stop(@Nullable String reason) {}

    /** Has what the initializer threw, if it did. */
    record Ready(@Nullable Throwable failure) {}

    /** For the first values of the oldest assignment, or for all. The cost includes that of moving the data. */
    record Results(List<@Nullable Object> results, long costNs) {}

    /** Stands for the result of a task that has failed. */
    record Thrown(Throwable failure) {}

    /** The oldest assignment could not be decoded. */
    record Refused(MpiException cause) {}

    /** The assignment has not started, and will not. */
    record Withdrawn(long number) {}

    record Stopped(String reason) {}

    static int tagOf(long number) {
        return FIRST_ASSIGNMENT_TAG + (int) (number % ASSIGNMENT_TAGS);
    }

    /** Returns the pool's own communicator. Its ranks run each other's code anyway, so it accepts any class. */
    static Communicator open(Communicator ranks) {
        Communicator own = ranks.duplicate();
        own.setName("task pool");
        own.setErrorHandler(ErrorHandler.throwing());
        own.setObjectPolicy(own.objectPolicy().allow(type -> true));
        return own;
    }

    /** Whether a call failed for the object that it was to move, and not for its peer. */
    static boolean isAboutTheObject(MpiException error) {
        return List.of(ErrorClass.TYPE, ErrorClass.VALUE_TOO_LARGE, ErrorClass.NO_MEM)
                .contains(error.errorClass());
    }

    /** Throws if an object cannot be encoded. */
    static void checkSendable(Communicator ranks, @Nullable Object value) {
        ranks.sendObject(value, Communicator.PROC_NULL, 0);
    }
}
