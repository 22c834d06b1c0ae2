package io.tutti.internal.rma;

import java.util.Arrays;
import java.util.stream.Stream;

/** The windows of one rank on which operations can be under way: those with a target that is reached by messages. */
public final class OpenWindows {
    private volatile Targets[] windows = {};

    synchronized void add(Targets window) {
        if (!window.areAllNear()) {
            windows = Stream.concat(Arrays.stream(windows), Stream.of(window)).toArray(Targets[]::new);
        }
    }

    synchronized void remove(Targets window) {
        windows = Arrays.stream(windows).filter(other -> other != window).toArray(Targets[]::new);
    }

    /** Completes this rank's earlier operations, in all windows, on the targets within reach. */
    public void release(ReleaseScope reach) {
        for (Targets window : windows) {
            window.flush(reach);
        }
    }
}
