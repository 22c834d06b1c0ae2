package io.tutti.pool;

import java.util.concurrent.TimeUnit;

/** The pool's threads. */
final class Threads {
    private Threads() {}

    static Thread daemon(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        return thread;
    }

    /** Waits for a thread to end, and keeps an interrupt for later. */
    static void join(Thread thread, long limitMs) {
        boolean wasInterrupted = false;
        long startNs = System.nanoTime();
        long leftMs = limitMs;
        while (thread.isAlive() && leftMs > 0) {
            try {
                thread.join(leftMs);
            } catch (InterruptedException e) {
                wasInterrupted = true;
            }
            leftMs = limitMs - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNs);
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
