package io.tutti.internal.runtime.messaging;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.regex.Matcher;

/** An error that is only a consequence of what happened to another rank, which it names by its peer number. */
public final class PeerFailure extends MpiException {
    private static final long serialVersionUID = 1;

    private final int culprit;

    public PeerFailure(ErrorClass errorClass, int culprit, String message) {
        super(errorClass, message);
        this.culprit = culprit;
    }

    /** One that a peer has passed on. Peer numbers mean the same only among the ranks of one job. */
    public static PeerFailure relayed(int sender, int jobSize, ErrorClass errorClass, int culprit, String reason) {
        return Math.max(sender, culprit) < jobSize
                ? new PeerFailure(errorClass, culprit, reason)
                : new PeerFailure(errorClass, sender, "rank " + sender + " says, in its job's numbers: " + reason);
    }

    /** The peer with which the trouble began. */
    public int culprit() {
        return culprit;
    }

    /** The message, with another name for the culprit. */
    public String messageNaming(String name) {
        return String.valueOf(getMessage())
                .replaceFirst("\\brank " + culprit + "\\b( of the job)?", Matcher.quoteReplacement(name));
    }
}
