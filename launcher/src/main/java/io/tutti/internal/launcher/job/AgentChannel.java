package io.tutti.internal.launcher.job;

import io.tutti.internal.transport.Daemons;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamException;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UTFDataFormatException;
import java.net.ProtocolException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The conversation of the launcher and an agent, over the remote shell. Both run the very same jars. */
final class AgentChannel {
    private static final ObjectInputFilter OUR_RECORDS = ObjectInputFilter.Config.createFilter(
            "maxarray=1048576;maxdepth=16;io.tutti.internal.launcher.**;java.lang.*;java.util.*;!*");

    /** The launcher's question, and the agent's answer to it. */
    record Reach(List<String> places) implements Serializable {
        Reach {
            places = List.copyOf(places);
        }
    }

    record Start(int rank, Task task) implements Serializable {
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
    record Pulse() implements Serializable {}

    record Exit(int rank, int status) implements Serializable {}

    /** Something to do before each piece of a stream is sent. */
    interface Pace {
        void await() throws InterruptedException;
    }

    private final ObjectOutputStream out;
    private final ObjectInputStream in;

    AgentChannel(InputStream source, OutputStream sink) throws IOException {
        out = new ObjectOutputStream(new BufferedOutputStream(sink));
        out.flush();
        in = new ObjectInputStream(source);
        in.setObjectInputFilter(OUR_RECORDS);
    }

    /** Sends unless the other side is gone, which the receiving thread finds out. */
    synchronized void send(Serializable message) {
        try {
            out.writeObject(message);
            out.reset();
            out.flush();
        } catch (IOException gone) {
            // The receiving thread reports it.
        }
    }

    /** Java's decoder answers some damage with unchecked exceptions, which would end a reader without a word. */
    <T extends Serializable> T receive(Class<T> expected) throws IOException {
        try {
            return expected.cast(Objects.requireNonNull(in.readObject()));
        } catch (ClassNotFoundException | ObjectStreamException | UTFDataFormatException | RuntimeException e) {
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
