package io.tutti.internal.control.net;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** One end of a TLS 1.3 session, as functions on bytes. Its records travel in the connection's frames. */
final class TlsSession {
    static final String PROTOCOL = "TLSv1.3";

    private static final String[] SUITES = {"TLS_AES_256_GCM_SHA384"};

    private final SSLEngine engine;
    private final ByteBuffer scratch;

    private TlsSession(SSLContext context, boolean isCaller) throws SSLException {
        engine = context.createSSLEngine();
        engine.setUseClientMode(isCaller);
        engine.setEnabledProtocols(new String[] {PROTOCOL});
        engine.setEnabledCipherSuites(SUITES);
        engine.beginHandshake();
        scratch = ByteBuffer.allocate(2 * engine.getSession().getPacketBufferSize());
    }

    static TlsSession ofListener(TlsCertificate certificate) throws SSLException {
        return new TlsSession(certificate.context, false);
    }

    static TlsSession ofCaller() throws IOException {
        try {
            SSLContext context = SSLContext.getInstance(PROTOCOL);
            context.init(new KeyManager[0], new TrustManager[] {new CheckedByProof()}, null);
            return new TlsSession(context, true);
        } catch (GeneralSecurityException e) {
            throw new IOException("this JVM cannot set up TLS: " + e, e);
        }
    }

    /** Whether the handshake is over, given that {@link #wrap} has been called since the last {@link #unwrap}. */
    boolean isReady() {
        return engine.getHandshakeStatus() == SSLEngineResult.HandshakeStatus.NOT_HANDSHAKING;
    }

    /** The listener's certificate, as this end has seen it. */
    String binding() throws IOException {
        SSLSession session = engine.getSession();
        try {
            Certificate[] chain =
                    engine.getUseClientMode() ? session.getPeerCertificates() : session.getLocalCertificates();
            return HexFormat.of().formatHex(chain[0].getEncoded());
        } catch (GeneralSecurityException e) {
            throw new SSLException(e);
        }
    }

    /** Returns the records for these bytes, after any that TLS itself has to send. */
    byte[] wrap(byte[] plain) throws SSLException {
        ByteArrayOutputStream records = new ByteArrayOutputStream();
        ByteBuffer in = ByteBuffer.wrap(plain);
        while (in.hasRemaining() || engine.getHandshakeStatus() == SSLEngineResult.HandshakeStatus.NEED_WRAP) {
            collect(engine.wrap(in, scratch.clear()), records);
        }
        return records.toByteArray();
    }

    /**
     * Returns the bytes in these records.
     *
     * @param answers gets the records that TLS itself has to send in between
     */
    byte[] unwrap(byte[] records, ByteArrayOutputStream answers) throws SSLException {
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        for (ByteBuffer in = ByteBuffer.wrap(records); in.hasRemaining(); ) {
            collect(engine.unwrap(in, scratch.clear()), plain);
            answers.writeBytes(wrap(new byte[0]));
        }
        return plain.toByteArray();
    }

    private void collect(SSLEngineResult result, ByteArrayOutputStream out) throws SSLException {
        if (result.getStatus() != SSLEngineResult.Status.OK || result.bytesConsumed() + result.bytesProduced() == 0) {
            throw new SSLException("a TLS record is cut short or out of place");
        }
        out.write(scratch.array(), 0, scratch.position());
        for (Runnable task; (task = engine.getDelegatedTask()) != null; ) {
            task.run();
        }
    }

    /** Takes any certificate. The proofs of the {@link ControlSession} cover it, and nothing else is sent before. */
    private static final class CheckedByProof implements X509TrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            throw new CertificateException("callers show no certificate");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
