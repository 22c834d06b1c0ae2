package io.tutti.internal.control.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.ECGenParameterSpec;
import java.util.HexFormat;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.security.auth.x500.X500Principal;

/** A listener's own key pair, new each time, in the self-signed certificate that TLS needs. The JDK makes none. */
final class TlsCertificate {
    private static final int SEQUENCE = 0x30;
    private static final int BIT_STRING = 0x03;
    private static final int GENERALIZED_TIME = 0x18;

    // In DER: the serial number 1, the algorithm ecdsa-with-SHA256, and the name CN=tutti.
    private static final byte[] SERIAL = HexFormat.of().parseHex("020101");
    private static final byte[] ALGORITHM = HexFormat.of().parseHex("300a06082a8648ce3d040302");
    private static final byte[] NAME = new X500Principal("CN=tutti").getEncoded();

    final SSLContext context;
    final Certificate certificate;

    TlsCertificate() throws IOException {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            KeyPair keys = generator.generateKeyPair();
            certificate = selfSigned(keys);

            char[] noPassword = {};
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("tutti", keys.getPrivate(), noPassword, new Certificate[] {certificate});
            KeyManagerFactory managers = KeyManagerFactory.getInstance("SunX509");
            managers.init(store, noPassword);
            context = SSLContext.getInstance(TlsSession.PROTOCOL);
            context.init(managers.getKeyManagers(), new TrustManager[0], null);
        } catch (GeneralSecurityException e) {
            throw new IOException("this JVM cannot set up TLS: " + e, e);
        }
    }

    /** The fields of RFC 5280 that may not be left out. Nobody checks the dates. */
    private static Certificate selfSigned(KeyPair keys) throws GeneralSecurityException {
        byte[] validity = der(
                SEQUENCE,
                der(GENERALIZED_TIME, "20000101000000Z".getBytes(US_ASCII)),
                der(GENERALIZED_TIME, "99991231235959Z".getBytes(US_ASCII)));
        byte[] signed = der(
                SEQUENCE,
                SERIAL,
                ALGORITHM,
                NAME,
                validity,
                NAME,
                keys.getPublic().getEncoded());
        Signature signer = Signature.getInstance("SHA256withECDSA");
        signer.initSign(keys.getPrivate());
        signer.update(signed);
        byte[] whole = der(SEQUENCE, signed, ALGORITHM, der(BIT_STRING, new byte[1], signer.sign()));
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(whole));
    }

    private static byte[] der(int tag, byte[]... parts) {
        int length = Stream.of(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xFF) {
            out.write(0x82);
            out.write(length >> 8);
        } else if (length > 0x7F) {
            out.write(0x81);
        }
        out.write(length);
        Stream.of(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
