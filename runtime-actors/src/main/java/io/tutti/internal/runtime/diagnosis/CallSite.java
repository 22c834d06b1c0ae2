package io.tutti.internal.runtime.diagnosis;

import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Where a thread is, in the user's terms.
 *
 * @param call the method of Tutti that the user has called; empty if the thread is in none
 * @param line the user's line; empty if the stack has none
 */
record CallSite(String call, String line) {
    private static final Pattern LIBRARY =
            Pattern.compile("(io\\.tutti(\\.(internal\\..*|pekko|buffer|op|pool|array|records))?|mpi)\\.[^.]+");
    private static final Pattern PLATFORM =
            Pattern.compile("(java|jdk|sun|scala|org\\.agrona|io\\.aeron|org\\.apache\\.pekko)\\..*");

    static CallSite of(Thread thread) {
        String call = "";
        for (StackTraceElement frame : thread.getStackTrace()) {
            if (LIBRARY.matcher(frame.getClassName()).matches()) {
                call = frame.getMethodName();
            } else if (!PLATFORM.matcher(frame.getClassName()).matches()) {
                String file = Objects.requireNonNullElse(frame.getFileName(), "unknown source");
                String place = frame.getLineNumber() < 0 ? file : file + ":" + frame.getLineNumber();
                return new CallSite(call, frame.getClassName() + "." + frame.getMethodName() + "(" + place + ")");
            }
        }
        return new CallSite(call, "");
    }

    /** Whether a thread is running code of the program's, as opposed to sleeping, reading or serving Tutti. */
    static boolean isComputing(Thread thread, StackTraceElement[] stack) {
        return thread.getState() == Thread.State.RUNNABLE
                && stack.length > 0
                && !stack[0].isNativeMethod()
                && of(thread).isInProgram();
    }

    private boolean isInProgram() {
        return call.isEmpty() && !line.isEmpty();
    }

    /** Such as {@code " in receive at Main.main(Main.java:12)"}. */
    String inWords() {
        return (call.isEmpty() ? "" : " in " + call) + (line.isEmpty() ? "" : " at " + line);
    }
}
