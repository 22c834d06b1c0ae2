package io.tutti.internal.launcher.job;

import io.tutti.internal.control.net.FrameReader;
import io.tutti.internal.transport.Daemons;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.net.ProtocolException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The conversation of the launcher and an agent, over the remote shell. Both run the very same jars. */
final class AgentChannel {
    private static final int MAX_MESSAGE_BYTES = 1 << 24;
    private static final ObjectInputFilter OUR_RECORDS = ObjectInputFilter.Config.createFilter(
            "maxarray=1048576;maxdepth=16;io.tutti.internal.launcher.**;java.lang.*;java.util.*;!*");

    /** The launcher's question, and the agent's answer to it. */
    record Reach(List<String> places) implements Serializable {
        Reach {
            places = List.copyOf(places);
        }
    }

    record Start(int rank, RankCommand task) implements Serializable {
        Start {
            Objects.requireNonNull(task);
        }
    }

    record Kill(int rank) implements Serializable {}

    /** A piece of a rank's standard input, output or error. An empty one ends the stream. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Bytes(int rank, boolean isError, byte[] content) implements Serializable {
        Bytes {
            Objects.requireNonNull(content);
        }
    }

    /** Rank 0 has taken the last piece of its input. */
    record Consumed() implements Serializable {}

    /** The agent is still there. */
    record Heartbeat() implements Serializable {}

    record Note(int rank, String text) implements Serializable {
        Note {
            Objects.requireNonNull(text);
        }
    }

    record Exit(int rank, int status) implements Serializable {}

    /** Something to do before each piece of a stream is sent. */
    interface Pace {
        void await() throws InterruptedException;
    }

    private final OutputStream out;
    private final FrameReader in;

    AgentChannel(InputStream source, OutputStream sink) {
        out = sink;
        in = new FrameReader(source);
    }

    /** Sends unless the other side is gone, which the receiving thread finds out. */
    synchronized void send(Serializable message) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(content)) {
            objects.writeObject(message);
            objects.flush();
            out.write(FrameReader.frame(content.toByteArray()));
            out.flush();
        } catch (IOException gone) {
            // The receiving thread reports it.
        }
    }

    <T extends Serializable> T receive(Class<T> expected) throws IOException {
        byte[] content = in.read(MAX_MESSAGE_BYTES);
        try (ObjectInputStream objects = new ObjectInputStream(new ByteArrayInputStream(content))) {
            objects.setObjectInputFilter(OUR_RECORDS);
            return expected.cast(Objects.requireNonNull(objects.readObject()));
        } catch (ClassNotFoundException | IOException | RuntimeException e) {
            // Java's decoder answers some damage with unchecked exceptions, which would end a reader without a word.
            throw new ProtocolException("a message between the launcher and its agent is damaged: " + e);
        }
    }

    /** Sends a stream to its end, on a thread of its own. */
    Thread forward(int rank, boolean isError, InputStream stream, Pace pace) {
        Thread thread = Daemons.named("tutti-forward").newThread(() -> {
            byte[] piece = new byte[1 << 15];
            try {
                for (int length; (length = stream.read(piece)) > 0; pace.await()) {
                    send(new Bytes(rank, isError, Arrays.copyOf(piece, length)));
                }
            } catch (IOException | InterruptedException broken) {
                // It ends here either way.
            }
            send(new Bytes(rank, isError, new byte[0]));
        });
        thread.start();
        return thread;
    }
}
