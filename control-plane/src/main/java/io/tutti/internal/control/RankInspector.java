package io.tutti.internal.control;

import io.tutti.internal.control.diagnosis.Snapshot;

/** What the control plane may ask of a running rank. It asks on a thread of its own. */
public interface RankInspector {
    Snapshot snapshot();

    /** Keeps the rank from making or answering any call for as long as the task runs. */
    void pauseDuring(Runnable task);
}
