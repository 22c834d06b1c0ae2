package io.tutti.program;

import java.util.concurrent.CountDownLatch;

/** Computes until it is released. It stands outside {@code io.tutti}, whose classes count as the library's. */
public record Spinner(CountDownLatch release) implements Runnable {
    @Override
    public void run() {
        while (release.getCount() > 0) {
            Thread.onSpinWait();
        }
    }
}
