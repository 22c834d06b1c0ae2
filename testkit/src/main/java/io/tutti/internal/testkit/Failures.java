package io.tutti.internal.testkit;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;
import org.opentest4j.MultipleFailuresError;
import org.opentest4j.TestAbortedException;

/** Prepares what ranks throw for JUnit. */
final class Failures {
    private static final Set<ErrorClass> FOLLOW_ON =
            Set.of(ErrorClass.PROC_ABORTED, ErrorClass.PROC_FAILED, ErrorClass.PROC_FAILED_PENDING, ErrorClass.REVOKED);
    private static final int MAX_CAUSES = 32;

    private Failures() {}

    /** A remark among the suppressed exceptions of a failure. */
    static final class Note extends RuntimeException {
        private static final long serialVersionUID = 1;

        Note(String text, StackTraceElement... stack) {
            super(text);
            setStackTrace(stack);
        }

        @Override
        @SuppressWarnings("OverrideThrowableToString") // the name of this class would only distract
        public String toString() {
            return String.valueOf(getMessage());
        }
    }

    /**
     * A copy that can cross to another JVM, and whose message starts with {@code label}. Only serialization can change
     * the message of an exception and keep its class and all else. Fields that cannot cross become null.
     */
    @SuppressWarnings("ReferenceEquality") // of all equal strings, only the message itself is to change
    static Throwable labelled(Throwable thrown, String label) {
        String message = thrown.getMessage();
        String prefix = label + ": ";
        List<Throwable> parts = failuresIn(thrown).toList();
        List<String> messages = parts.stream().map(Throwable::getMessage).toList();
        try {
            byte[] bytes = ArgumentSerializer.pack(thrown, part -> {
                if (part.getClass() == NullPointerException.class) {
                    // Its message is worked out from the JVM's own record of the stack, which stays behind.
                    Throwable original = (Throwable) part;
                    return alike(
                            new NullPointerException((parts.contains(original) ? prefix : "") + original.getMessage()),
                            original);
                }
                return messages.stream().anyMatch(each -> each == part)
                        ? prefix + part
                        : part instanceof Serializable ? part : null;
            });
            Throwable copy = (Throwable) Objects.requireNonNull(ArgumentSerializer.unpack(bytes));
            if (!String.valueOf(copy.getMessage()).contains(prefix)) {
                copy.addSuppressed(new Note("on " + label));
            }
            return copy;
        } catch (IOException | ClassNotFoundException | RuntimeException uncopyable) {
            Throwable standIn = thrown instanceof TestAbortedException
                    ? new TestAbortedException(prefix + message)
                    : new AssertionError(prefix + thrown);
            standIn.setStackTrace(thrown.getStackTrace());
            return standIn;
        }
    }

    /** The message of a group of assertions is made of theirs, so it is those that get the label. */
    private static Stream<Throwable> failuresIn(Throwable thrown) {
        return thrown instanceof MultipleFailuresError group
                ? group.getFailures().stream().flatMap(Failures::failuresIn)
                : Stream.of(thrown);
    }

    private static Throwable alike(Throwable copy, Throwable original) {
        copy.setStackTrace(original.getStackTrace());
        Stream.of(original.getSuppressed()).forEach(copy::addSuppressed);
        return copy.initCause(original.getCause());
    }

    /** Whether it only says that some other rank has failed or gone. */
    static boolean isFollowOn(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .anyMatch(cause -> cause instanceof MpiException error && FOLLOW_ON.contains(error.errorClass()));
    }

    /** Takes every step, and throws the first failure with the later ones suppressed. */
    static void runAll(List<Executable> steps) {
        Throwable first = null;
        for (Executable step : steps) {
            try {
                step.execute();
            } catch (Throwable thrown) {
                if (first == null) {
                    first = thrown;
                } else if (!first.equals(thrown)) {
                    first.addSuppressed(thrown);
                }
            }
        }
        if (first != null) {
            throw rethrow(first);
        }
    }

    /** Throws anything, checked or not. It has a result only so that callers can end a path with it. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
