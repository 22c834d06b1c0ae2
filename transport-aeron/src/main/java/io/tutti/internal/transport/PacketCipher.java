package io.tutti.internal.transport;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * AES-256-GCM for one direction between two ranks. A packet's number is its nonce, and a frame that is sent again goes
 * in a new packet.
 *
 * <p>The key is HKDF-Expand (RFC 5869) of the receiver's key material, with the sender's and the <i>epoch</i> as its
 * context. An epoch is 2<sup>20</sup> packets, which keeps each key well within the limits of GCM.
 */
final class PacketCipher {
    static final int TAG_LENGTH = 16;

    private static final int MATERIAL_LENGTH = 32;
    private static final int EPOCH_BITS = 20;
    private static final String HMAC = "HmacSHA256";

    private final byte[] senderMaterial;
    private final Mac hmac;
    private final Cipher cipher;
    private final ByteBuffer nonce = ByteBuffer.allocate(12);
    private long epoch;
    private SecretKeySpec key;

    PacketCipher(UdpCard sender, UdpCard receiver) {
        senderMaterial = HexFormat.of().parseHex(sender.keyMaterial());
        try {
            hmac = Mac.getInstance(HMAC);
            hmac.init(new SecretKeySpec(HexFormat.of().parseHex(receiver.keyMaterial()), HMAC));
            cipher = Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new LinkException("this JVM has no AES-GCM", e);
        }
        key = keyOf(epoch);
    }

    static String newMaterial(SecureRandom random) {
        byte[] material = new byte[MATERIAL_LENGTH];
        random.nextBytes(material);
        return HexFormat.of().formatHex(material);
    }

    /** Returns the length of what it has written. No number may be used twice. */
    int seal(long number, byte[] plain, int length, byte[] sealed) {
        try {
            return run(Cipher.ENCRYPT_MODE, number, plain, length, sealed);
        } catch (GeneralSecurityException e) {
            throw new LinkException("cannot encrypt", e);
        }
    }

    /** Returns the length of what it has written, or -1 if the packet is not authentic. */
    int open(long number, byte[] sealed, int length, byte[] plain) {
        try {
            return length <= TAG_LENGTH ? -1 : run(Cipher.DECRYPT_MODE, number, sealed, length, plain);
        } catch (GeneralSecurityException forged) {
            return -1;
        }
    }

    private int run(int mode, long number, byte[] in, int length, byte[] out) throws GeneralSecurityException {
        if (number >> EPOCH_BITS != epoch) {
            epoch = number >> EPOCH_BITS;
            key = keyOf(epoch);
        }
        cipher.init(
                mode,
                key,
                new GCMParameterSpec(8 * TAG_LENGTH, nonce.putLong(4, number).array()));
        return cipher.doFinal(in, 0, length, out, 0);
    }

    private SecretKeySpec keyOf(long anEpoch) {
        byte[] firstBlock = ByteBuffer.allocate(MATERIAL_LENGTH + Long.BYTES + 1)
                .put(senderMaterial)
                .putLong(anEpoch)
                .put((byte) 1)
                .array();
        return new SecretKeySpec(hmac.doFinal(firstBlock), "AES");
    }
}
