package io.tutti.internal.runtime.messaging;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;

/** An error that is only a consequence of what happened to another rank. */
public final class PeerFailure extends MpiException {
    private static final long serialVersionUID = 1;

    private final int culprit;

    public PeerFailure(ErrorClass errorClass, int culprit, String message) {
        super(errorClass, message);
        this.culprit = culprit;
    }

    /** The peer with which the trouble began. */
    public int culprit() {
        return culprit;
    }
}
