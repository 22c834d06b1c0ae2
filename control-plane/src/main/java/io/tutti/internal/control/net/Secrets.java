package io.tutti.internal.control.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;

/** What is computed from a secret, which itself never travels. */
public final class Secrets {
    private static final int BLOCK_LENGTH = 64;

    private Secrets() {}

    /** A text that only those who know the secret can compute, and that does not show it: an HMAC, in hex. */
    public static String derive(String secret, String... context) {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        for (String part : context) {
            message.writeBytes(FrameReader.frame(part.getBytes(UTF_8)));
        }
        return HexFormat.of().formatHex(hmacSha256(secret.getBytes(UTF_8), message.toByteArray()));
    }

    /** RFC 2104. The JDK's {@code Mac} would load all security providers first, which slows the start of every rank. */
    static byte[] hmacSha256(byte[] key, byte[] message) {
        MessageDigest sha256;
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
        byte[] shortKey = key.length > BLOCK_LENGTH ? sha256.digest(key) : key;
        sha256.update(padded(shortKey, 0x36));
        byte[] inner = sha256.digest(message);
        sha256.update(padded(shortKey, 0x5c));
        return sha256.digest(inner);
    }

    private static byte[] padded(byte[] key, int pad) {
        byte[] block = Arrays.copyOf(key, BLOCK_LENGTH);
        for (int i = 0; i < block.length; i++) {
            block[i] = (byte) (block[i] ^ pad);
        }
        return block;
    }

    /** Takes the same time wherever they differ. */
    static boolean areEqual(String one, String other) {
        return MessageDigest.isEqual(one.getBytes(UTF_8), other.getBytes(UTF_8));
    }
}
