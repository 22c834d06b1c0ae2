package io.tutti.internal.control.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A control message as the content of a frame.
 *
 * <pre>
 * | version: 1 byte | kind: 1 | source: 4 | target: 4 | number: 4 | for each text: its length, 4, and its UTF-8 |
 * </pre>
 */
final class MessageCodec {
    /** Room for the cards or the finalize reports of the largest job. */
    static final int MAX_LENGTH = 1 << 28;

    private static final byte VERSION = 3;
    private static final Kind[] KINDS = Kind.values();
    private static final int HEADER_LENGTH = 2 + 3 * Integer.BYTES;

    private MessageCodec() {}

    /** Returns a whole frame. */
    @SuppressWarnings("EnumOrdinal") // both ends have the same version
    static byte[] encode(ControlMessage message) {
        List<byte[]> texts = new ArrayList<>();
        int length = HEADER_LENGTH;
        for (String text : message.texts()) {
            byte[] bytes = text.getBytes(UTF_8);
            texts.add(bytes);
            length += Integer.BYTES + bytes.length;
        }
        ByteBuffer content = ByteBuffer.allocate(length)
                .put(VERSION)
                .put((byte) message.kind().ordinal())
                .putInt(message.source())
                .putInt(message.target())
                .putInt(message.number());
        for (byte[] text : texts) {
            content.putInt(text.length).put(text);
        }
        return FrameReader.frame(content.array());
    }

    static ControlMessage decode(byte[] content) throws ProtocolException {
        ByteBuffer bytes = ByteBuffer.wrap(content);
        try {
            if (bytes.get() != VERSION) {
                throw new ProtocolException("control protocol version " + content[0] + " is not " + VERSION);
            }
            Kind kind = KINDS[bytes.get()];
            int source = bytes.getInt();
            int target = bytes.getInt();
            int number = bytes.getInt();
            List<String> texts = new ArrayList<>();
            while (bytes.hasRemaining()) {
                int length = bytes.getInt();
                texts.add(new String(content, bytes.position(), length, UTF_8));
                bytes.position(bytes.position() + length);
            }
            return new ControlMessage(kind, source, target, number, texts);
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw new ProtocolException("a control message is damaged: " + e);
        }
    }
}
