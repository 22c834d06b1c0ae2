package io.tutti.internal.rma;

/** Which targets a release completes the earlier operations on. */
public enum ReleaseScope {
    PROCESS,
    NODE,
    JOB
}
