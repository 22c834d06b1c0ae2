package io.tutti.internal.control.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ControlSessionTest {
    private static final String SECRET = "a well-kept secret";
    private static final ControlMessage CARD = ControlMessage.of(Kind.CARDS, 3, "a private card ".repeat(5000));

    private final List<byte[]> wire = new ArrayList<>();
    private final List<ControlMessage> delivered = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theSecretNeverTravelsAndMessagesShowOnlyWithoutEncryption(boolean isEncrypted) throws IOException {
        ControlSession caller = new ControlSession(SECRET, 7);
        ControlSession listener = new ControlSession(Credentials.of(SECRET, isEncrypted));
        caller.send(MessageCodec.encode(CARD));
        listener.send(MessageCodec.encode(CARD));

        talk(caller, listener);

        assertThat(delivered).containsExactly(CARD, CARD);
        assertThat(listener.rank()).isEqualTo(7);
        assertThat(isOnTheWire(SECRET)).isFalse();
        assertThat(isOnTheWire("a private card")).isNotEqualTo(isEncrypted);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCallerWithAnotherSecretIsToldSoAndGivesNothingAway(boolean isEncrypted) throws IOException {
        ControlSession caller = new ControlSession("another", 7);
        ControlSession listener = new ControlSession(Credentials.of(SECRET, isEncrypted));
        caller.send(MessageCodec.encode(CARD));

        talk(caller, listener);

        assertThat(delivered).extracting(ControlMessage::kind).containsExactly(Kind.REFUSED);
        assertThat(listener.isRefused()).isTrue();
        assertThat(wire).allMatch(frame -> frame.length < 5000);
    }

    @Test
    void aRecordedCallDoesNotOpenAnotherSession() throws IOException {
        talk(new ControlSession(SECRET, 7), new ControlSession(Credentials.of(SECRET, false)));
        ControlSession listener = new ControlSession(Credentials.of(SECRET, false));

        listener.receive(wire.get(0));
        listener.receive(wire.get(2));

        assertThat(listener.isRefused()).isTrue();
    }

    @Test
    void aListenerCannotPassOffTheCallersProofAsItsOwn() throws IOException {
        ControlSession caller = new ControlSession(SECRET, 7);
        caller.receive(contentOf(ByteBuffer.wrap(MessageCodec.encode(ControlMessage.of(Kind.CHALLENGE, 0, "n")))));

        assertThatThrownBy(() -> caller.receive(contentOf(caller.output.getLast())))
                .hasMessage("it does not know the secret");
    }

    /** The middle hands on the nonces and the caller's proof, but has a TLS session of its own with either end. */
    @Test
    void nobodyInTheMiddleCanEndTls() throws IOException {
        ControlSession caller = new ControlSession(SECRET, 7);
        ControlSession listener = new ControlSession(Credentials.of(SECRET, true));
        listener.receive(contentOf(caller.output.remove()));
        caller.receive(contentOf(listener.output.remove()));
        TlsSession toListener = TlsSession.ofCaller();
        listener.receive(toListener.wrap(new byte[0]));

        drain(listener, toListener);
        byte[] proof = drain(caller, TlsSession.ofListener(new TlsCertificate()));
        listener.receive(toListener.wrap(proof));

        assertThat(proof).isNotEmpty();
        assertThat(listener.isRefused()).isTrue();
    }

    @Test
    void anEncryptedMessageThatIsReplayedIsMalformed() throws IOException {
        ControlSession caller = new ControlSession(SECRET, 7);
        ControlSession listener = new ControlSession(Credentials.of(SECRET, true));
        talk(caller, listener);
        caller.send(MessageCodec.encode(CARD));
        byte[] sealed = contentOf(caller.output.remove());

        assertThat(listener.receive(sealed.clone())).isEqualTo(CARD);
        assertThatThrownBy(() -> listener.receive(sealed)).isInstanceOf(ProtocolException.class);
    }

    private static byte[] drain(ControlSession session, TlsSession middle) throws IOException {
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        while (!session.output.isEmpty()) {
            ByteArrayOutputStream answers = new ByteArrayOutputStream();
            plain.writeBytes(middle.unwrap(contentOf(session.output.remove()), answers));
            if (answers.size() > 0) {
                session.receive(answers.toByteArray());
            }
        }
        return plain.toByteArray();
    }

    private void talk(ControlSession caller, ControlSession listener) throws IOException {
        while (!caller.output.isEmpty()) {
            pass(caller, listener);
            pass(listener, caller);
        }
    }

    private void pass(ControlSession from, ControlSession to) throws IOException {
        while (!from.output.isEmpty()) {
            wire.add(contentOf(from.output.remove()));
            // A copy, since TLS decrypts in place.
            Optional.ofNullable(to.receive(wire.get(wire.size() - 1).clone())).ifPresent(delivered::add);
        }
    }

    private static byte[] contentOf(ByteBuffer frame) {
        return Arrays.copyOfRange(frame.array(), Integer.BYTES, frame.limit());
    }

    private boolean isOnTheWire(String text) {
        return wire.stream().anyMatch(frame -> new String(frame, ISO_8859_1).contains(text));
    }
}
