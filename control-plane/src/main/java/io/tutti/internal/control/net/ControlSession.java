package io.tutti.internal.control.net;

import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * One end of a control connection, without its I/O. Before any other message, each end proves that it knows the secret:
 *
 * <pre>
 * caller:   HELLO, with its rank and a nonce
 * listener: CHALLENGE, with a nonce, and whether it encrypts
 * both:     the TLS handshake, if it does
 * caller:   PROOF
 * listener: PROOF, or REFUSED
 * </pre>
 *
 * A proof is an HMAC of all that, with the secret as its key. It covers the listener's certificate, like the channel
 * binding of RFC 5929, so nobody in between can end TLS or turn it off.
 */
final class ControlSession {
    /** The longest frame of a stranger. */
    static final int STRANGER_LIMIT = 1 << 16;

    private enum Stage {
        AWAITING_HELLO,
        AWAITING_CHALLENGE,
        AWAITING_TLS,
        AWAITING_PROOF,
        OPEN,
        REFUSED
    }

    /** Whole frames, which the owner must write in this order. */
    final Deque<ByteBuffer> output = new ArrayDeque<>();

    private final String secret;
    private final boolean isCaller;
    private final @Nullable TlsCertificate certificate;
    private final List<byte[]> waiting = new ArrayList<>();
    private final String ownNonce = UUID.randomUUID().toString();
    private String otherNonce = "";
    private @Nullable TlsSession tls;
    private Stage stage;
    private int rank;

    /** That of a listener. */
    ControlSession(Credentials credentials) {
        secret = credentials.secret();
        certificate = credentials.certificate();
        isCaller = false;
        stage = Stage.AWAITING_HELLO;
    }

    /** That of a caller. */
    ControlSession(String secret, int rank) {
        this.secret = secret;
        this.rank = rank;
        certificate = null;
        isCaller = true;
        stage = Stage.AWAITING_CHALLENGE;
        output.add(ByteBuffer.wrap(MessageCodec.encode(ControlMessage.of(Kind.HELLO, rank, ownNonce))));
    }

    boolean isOpen() {
        return stage == Stage.OPEN;
    }

    boolean isRefused() {
        return stage == Stage.REFUSED;
    }

    boolean isEncrypted() {
        return tls != null;
    }

    /** The caller's. */
    int rank() {
        return rank;
    }

    int maxFrameLength() {
        return isOpen() ? MessageCodec.MAX_LENGTH : STRANGER_LIMIT;
    }

    /** Takes an encoded message, which waits until the session is open. */
    void send(byte[] frame) throws IOException {
        if (isOpen()) {
            write(frame);
        } else {
            waiting.add(frame);
        }
    }

    /** Takes the content of a frame. Returns the message in it, unless that was the session's own. */
    @Nullable
    ControlMessage receive(byte[] content) throws IOException {
        if (isRefused()) {
            return null;
        }
        byte[] plain = tls == null ? content : decrypt(tls, content);
        if (stage == Stage.AWAITING_TLS && Objects.requireNonNull(tls).isReady()) {
            beginProofs();
        }
        if (tls != null && plain.length == 0) {
            return null;
        }
        ControlMessage message = MessageCodec.decode(plain);
        switch (stage) {
            case AWAITING_HELLO -> onHello(expect(Kind.HELLO, message));
            case AWAITING_CHALLENGE -> onChallenge(expect(Kind.CHALLENGE, message));
            case OPEN -> {
                return message;
            }
            default -> {
                if (isCaller && message.kind() == Kind.REFUSED) {
                    stage = Stage.REFUSED;
                    return message;
                }
                onProof(expect(Kind.PROOF, message));
            }
        }
        return null;
    }

    private static ControlMessage expect(Kind kind, ControlMessage message) throws ProtocolException {
        if (message.kind() != kind) {
            // A socket that dials a free port of its own host can reach itself, and then reads its own hello.
            throw new ProtocolException(
                    message.kind() == Kind.HELLO
                            ? "nothing listens there"
                            : "it has sent " + message.kind() + " in place of " + kind);
        }
        return message;
    }

    private void onHello(ControlMessage hello) throws IOException {
        rank = hello.number();
        otherNonce = hello.text();
        write(MessageCodec.encode(ControlMessage.of(Kind.CHALLENGE, certificate == null ? 0 : 1, ownNonce)));
        tls = certificate == null ? null : TlsSession.ofListener(certificate);
        stage = tls == null ? Stage.AWAITING_PROOF : Stage.AWAITING_TLS;
    }

    private void onChallenge(ControlMessage challenge) throws IOException {
        otherNonce = challenge.text();
        if (challenge.number() == 0) {
            beginProofs();
        } else {
            tls = TlsSession.ofCaller();
            stage = Stage.AWAITING_TLS;
            write(new byte[0]);
        }
    }

    private void beginProofs() throws IOException {
        stage = Stage.AWAITING_PROOF;
        if (isCaller) {
            write(MessageCodec.encode(ControlMessage.of(Kind.PROOF, proof(true))));
        }
    }

    private void onProof(ControlMessage proof) throws IOException {
        boolean isProved = stage == Stage.AWAITING_PROOF && Secrets.areEqual(proof(!isCaller), proof.text());
        if (isCaller && !isProved) {
            throw new ProtocolException("it does not know the secret");
        }
        stage = isProved && rank >= 0 ? Stage.OPEN : Stage.REFUSED;
        if (isRefused()) {
            write(MessageCodec.encode(ControlMessage.of(Kind.REFUSED, "the secret or the rank is not of this job")));
            return;
        }
        if (!isCaller) {
            write(MessageCodec.encode(ControlMessage.of(Kind.PROOF, proof(false))));
        }
        for (byte[] frame : waiting) {
            write(frame);
        }
        waiting.clear();
    }

    private String proof(boolean ofCaller) throws IOException {
        return Secrets.derive(
                secret,
                ofCaller ? "caller" : "listener",
                String.valueOf(rank),
                isCaller ? ownNonce : otherNonce,
                isCaller ? otherNonce : ownNonce,
                tls == null ? "" : tls.binding());
    }

    private void write(byte[] frame) throws IOException {
        output.add(ByteBuffer.wrap(tls == null ? frame : FrameReader.frame(tls.wrap(frame))));
    }

    /** The message's own length is encrypted with it, so that nobody can cut it short between two records. */
    private byte[] decrypt(TlsSession session, byte[] records) throws ProtocolException {
        ByteArrayOutputStream answers = new ByteArrayOutputStream();
        byte[] frame;
        try {
            frame = session.unwrap(records, answers);
        } catch (SSLException e) {
            throw new ProtocolException("TLS has failed: " + e.getMessage());
        }
        if (answers.size() > 0) {
            output.add(ByteBuffer.wrap(FrameReader.frame(answers.toByteArray())));
        }
        if (frame.length == 0) {
            return frame;
        }
        if (frame.length <= Integer.BYTES || ByteBuffer.wrap(frame).getInt() != frame.length - Integer.BYTES) {
            throw new ProtocolException("a message is cut short");
        }
        return Arrays.copyOfRange(frame, Integer.BYTES, frame.length);
    }
}
