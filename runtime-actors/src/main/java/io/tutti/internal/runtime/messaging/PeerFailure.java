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
