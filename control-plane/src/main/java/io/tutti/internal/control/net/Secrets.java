package io.tutti.internal.control.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** What is computed from a secret, which itself never travels. */
public final class Secrets {
    private static final String HMAC = "HmacSHA256";

    private Secrets() {}

    /** A text that only those who know the secret can compute, and that does not show it: an HMAC, in hex. */
    public static String derive(String secret, String... context) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            // The JDK takes no empty key, and a caller may have an empty secret.
            mac.init(new SecretKeySpec(("tutti " + secret).getBytes(UTF_8), HMAC));
            for (String part : context) {
                mac.update(FrameReader.frame(part.getBytes(UTF_8)));
            }
            return HexFormat.of().formatHex(mac.doFinal());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JVM has " + HMAC, e);
        }
    }

    /** Takes the same time wherever they differ. */
    static boolean areEqual(String one, String other) {
        return MessageDigest.isEqual(one.getBytes(UTF_8), other.getBytes(UTF_8));
    }
}
