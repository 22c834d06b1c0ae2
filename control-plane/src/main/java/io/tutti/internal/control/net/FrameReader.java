package io.tutti.internal.control.net;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into frames, and never reads beyond the current one. Every connection of the control plane, of the
 * launcher's agents and of the testkit is framed this way.
 *
 * <pre>
 * | length: 4 bytes, big-endian | content |
 * </pre>
 */
public final class FrameReader {
    private final ReadableByteChannel source;
    private final ByteBuffer header = ByteBuffer.allocate(Integer.BYTES);
    private @Nullable ByteBuffer content;

    public FrameReader(ReadableByteChannel source) {
        this.source = source;
    }

    public FrameReader(InputStream source) {
        this(Channels.newChannel(source));
    }

    /** What a writer must send for this content. */
    public static byte[] frame(byte[] content) {
        return ByteBuffer.allocate(Integer.BYTES + content.length)
                .putInt(content.length)
                .put(content)
                .array();
    }

    /**
     * Waits for the content of the next frame.
     *
     * @throws EOFException if the stream has ended between two frames
     * @throws ProtocolException if the frame is cut short, or is longer than the limit
     */
    public byte[] read(int limit) throws IOException {
        return Objects.requireNonNull(poll(limit), "the source does not block");
    }

    /** The same for a source that does not block. Returns null until the frame is whole. */
    byte @Nullable [] poll(int limit) throws IOException {
        if (content == null) {
            if (!fill(header)) {
                return null;
            }
            int length = header.getInt(0);
            if (length < 0 || length > limit) {
                throw new ProtocolException(
                        "a message of " + Integer.toUnsignedLong(length) + " bytes exceeds " + limit);
            }
            content = ByteBuffer.allocate(length);
        }
        if (!fill(content)) {
            return null;
        }
        byte[] whole = content.array();
        content = null;
        header.clear();
        return whole;
    }

    private boolean fill(ByteBuffer buffer) throws IOException {
        for (int count = 1; buffer.hasRemaining() && count > 0; ) {
            count = source.read(buffer);
            if (count < 0) {
                throw header.position() == 0
                        ? new EOFException("it has hung up")
                        : new ProtocolException("a message is cut short");
            }
        }
        return !buffer.hasRemaining();
    }
}
