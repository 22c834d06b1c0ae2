package io.tutti.internal.control.net;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What a listener meets its callers with.
 *
 * @param certificate null if the listener does not encrypt
 */
record Credentials(String secret, @Nullable TlsCertificate certificate) {
    static Credentials of(String secret, boolean isEncrypted) throws IOException {
        return new Credentials(secret, isEncrypted ? new TlsCertificate() : null);
    }

    /** Leaves out the secret. */
    @Override
    public String toString() {
        return certificate == null ? "a secret" : "a secret and a certificate";
    }
}
