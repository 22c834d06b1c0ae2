package io.tutti.internal.runtime.control;

import io.tutti.internal.runtime.control.ControlMessage.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ranks that meet at an address on which rank 0 listens. They may start in any order. */
public final class Rendezvous implements Exchange {
    private static final int MAX_SIZE = 4096;
    private static final long RETRY_MILLIS = 100;

    private final int rank;
    private final int size;
    private final ControlChannel channel;
    private final @Nullable Meeting meeting;

    private Rendezvous(int rank, int size, ControlChannel channel, @Nullable Meeting meeting) {
        this.rank = rank;
        this.size = size;
        this.channel = channel;
        this.meeting = meeting;
    }

    /** Finds rank 0 within the deadline. The first {@link #allgather} waits for the rest, and names the absent. */
    public static Rendezvous open(InetSocketAddress address, int rank, int size, String secret, Duration deadline)
            throws IOException {
        if (size > MAX_SIZE || rank < 0 || rank >= size) {
            throw new IOException("rank %d of %d is impossible: ranks count from 0, and there are at most %d"
                    .formatted(rank, size, MAX_SIZE));
        }
        return join(
                rank == 0 ? new Meeting(address, size, secret, deadline) : null, address, rank, size, secret, deadline);
    }

    /** The same for a meeting that this rank holds, or else for one that is held at the address. */
    static Rendezvous join(
            @Nullable Meeting meeting, InetSocketAddress address, int rank, int size, String secret, Duration deadline)
            throws IOException {
        try {
            ControlChannel channel = dial(meeting == null ? address : meeting.address(), deadline);
            channel.sendIfOpen(new ControlMessage(Kind.HELLO, rank, secret));
            channel.sendIfOpen(new ControlMessage(Kind.JOIN, size));
            // Rank 0 gives up sooner, and knows whose fault it is.
            channel.setTimeout(deadline.multipliedBy(2));
            return new Rendezvous(rank, size, channel, meeting);
        } catch (IOException e) {
            if (meeting != null) {
                meeting.close();
            }
            throw e;
        }
    }

    private static ControlChannel dial(InetSocketAddress address, Duration deadline) throws IOException {
        Instant end = Instant.now().plus(deadline);
        while (true) {
            try {
                return new ControlChannel(Network.connect(address, Duration.between(Instant.now(), end)));
            } catch (IOException e) {
                if (Instant.now().plusMillis(RETRY_MILLIS).isAfter(end)) {
                    throw new IOException(
                            "rank 0 never came to %s:%d within %d s (%s)"
                                    .formatted(address.getHostString(), address.getPort(), deadline.toSeconds(), e),
                            e);
                }
            }
            try {
                Thread.sleep(RETRY_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("the thread was interrupted");
            }
        }
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public List<String> allgather(String card) throws IOException {
        channel.sendIfOpen(new ControlMessage(Kind.CARD, rank, card));
        List<String> cards = new ArrayList<>();
        try {
            while (cards.size() < size) {
                ControlMessage message = channel.receive();
                if (message.kind() != Kind.CARD) {
                    throw new ProtocolException(message.text());
                }
                cards.add(message.text());
            }
        } catch (EOFException | SocketTimeoutException e) {
            throw new IOException("rank 0 is gone or silent", e);
        }
        return cards;
    }

    @Override
    public void close() {
        if (meeting != null) {
            meeting.close();
        }
        channel.close();
    }
}
