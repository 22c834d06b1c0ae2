package io.tutti.internal.runtime.diagnosis;

import io.tutti.internal.runtime.progress.Progress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** What the threads of a rank do that are not waiting in Tutti. */
enum OtherThreads {
    /** There are none, or they wait for other threads. */
    BLOCKED,
    /** One sleeps or reads. It may send afterwards, or be a timer that never will. */
    MAY_WAKE,
    /** One computes, or the main thread sleeps or reads. */
    RUNNING;

    static OtherThreads find(Thread mainThread) {
        OtherThreads found = BLOCKED;
        for (Map.Entry<Thread, StackTraceElement[]> entry :
                Thread.getAllStackTraces().entrySet()) {
            Thread thread = entry.getKey();
            StackTraceElement[] stack = entry.getValue();
            if (stack.length == 0 || Stream.of(stack).anyMatch(OtherThreads::isPolling)) {
                continue;
            }
            boolean isSlow = thread.getState() == Thread.State.RUNNABLE
                    || stack[0].getMethodName().startsWith("sleep");
            if (CallSite.isComputing(thread, stack) || (thread.equals(mainThread) && isSlow)) {
                return RUNNING;
            }
            // Threads that are older than the rank's are those of whatever hosts it.
            found = thread.getId() >= mainThread.getId() && mayWake(thread) ? MAY_WAKE : found;
        }
        return found;
    }

    /** Whether a thread waits for a future, with no time-out. Nothing shows whether that is a stage of Tutti's. */
    static boolean awaitsFuture(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread);
        return thread.getState() == Thread.State.WAITING
                && blocker != null
                && blocker.getClass().getNestHost() == CompletableFuture.class;
    }

    private static boolean isPolling(StackTraceElement frame) {
        return frame.getClassName().equals(Progress.class.getName());
    }

    private static boolean mayWake(Thread thread) {
        Thread.State state = thread.getState();
        // Virtual threads are in no list, but the JDK's helper for them is.
        return thread.getName().startsWith("VirtualThread-")
                || (state == Thread.State.TIMED_WAITING && !thread.isDaemon())
                || ((state == Thread.State.TIMED_WAITING || state == Thread.State.RUNNABLE)
                        && !CallSite.of(thread).line().isEmpty());
    }
}
