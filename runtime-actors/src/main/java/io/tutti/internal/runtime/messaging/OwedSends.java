package io.tutti.internal.runtime.messaging;

import io.tutti.error.MpiException;
import io.tutti.internal.runtime.progress.WaitCondition;
import io.tutti.internal.runtime.progress.WaitDependency;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** The sends that a rank has yet to deliver once it has {@linkplain Faults#beginClosing begun to close}. */
public final class OwedSends implements WaitCondition {
    private final Queue<Send> sends;

    public OwedSends(Messaging messaging) {
        sends = new ArrayDeque<>(new OutstandingMessages(messaging).sends().toList());
    }

    @Override
    public boolean isReached() {
        while (!sends.isEmpty() && sends.element().isReached()) {
            sends.remove();
        }
        return sends.isEmpty();
    }

    @Override
    public List<WaitDependency> dependencies() {
        return WaitDependency.ofAll(sends.stream());
    }

    /** Tells the receivers that those which are left will not come. */
    public void abandon(MpiException cause) {
        sends.stream().filter(send -> !send.isReached()).forEach(send -> send.abandon(cause));
    }
}
