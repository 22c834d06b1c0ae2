package io.tutti.internal.runtime.control;

import io.tutti.internal.runtime.control.ControlMessage.Kind;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Ranks that meet at an address on which rank 0 listens. They may start in any order, and before an earlier job has
 * given the address up.
 */
public final class Rendezvous implements Exchange {
    private static final long MIN_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long MAX_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(100);

    /** The meeting has said no, and asking again would not help. */
    private static final class Refusal extends IOException {
        private static final long serialVersionUID = 1;

        Refusal(String reason) {
            super(reason);
        }
    }

    private final InetSocketAddress address;
    private final Seat seat;
    private final String secret;
    private final long endNs;
    private @Nullable Meeting meeting;
    private final ControlChannel channel;

    private Rendezvous(InetSocketAddress address, Seat seat, String secret, boolean isHost) throws IOException {
        this.address = address;
        this.seat = seat;
        this.secret = secret;
        endNs = System.nanoTime() + seat.deadline().toNanos();
        channel = enter(isHost);
    }

    /** Finds rank 0 within the deadline. The first {@link #allgather} waits for the rest, and names the absent. */
    public static Rendezvous open(InetSocketAddress address, Seat seat, String secret) throws IOException {
        return new Rendezvous(address, seat, secret, seat.rank() == 0);
    }

    /** The same for a meeting that no rank holds. */
    static Rendezvous attend(InetSocketAddress address, Seat seat, String secret) throws IOException {
        return new Rendezvous(address, seat, secret, false);
    }

    private ControlChannel enter(boolean isHost) throws IOException {
        for (long pauseNs = MIN_PAUSE_NS; ; pauseNs = Math.min(MAX_PAUSE_NS, 2 * pauseNs)) {
            try {
                return isHost ? host() : knock(address, seat.size());
            } catch (IOException e) {
                CloseHelper.close(meeting);
                checkInterrupt();
                if (e instanceof Refusal) {
                    throw e;
                }
                if (endNs - System.nanoTime() < 2 * pauseNs) {
                    String what = isHost ? "it could not listen at" : "rank 0 never came to";
                    throw new IOException(
                            "%s %s:%d %s (%s)"
                                    .formatted(
                                            what,
                                            address.getHostString(),
                                            address.getPort(),
                                            seat.withinDeadline(),
                                            e.getMessage()),
                            e);
                }
            }
            LockSupport.parkNanos(pauseNs);
        }
    }

    private ControlChannel host() throws IOException {
        try {
            meeting = new Meeting(address, seat, secret);
        } catch (BindException taken) {
            try {
                knock(address, Meeting.RIVAL).close();
            } catch (Refusal refusal) {
                throw refusal;
            } catch (IOException notFinal) {
                taken.addSuppressed(notFinal);
            }
            throw taken;
        }
        return knock(meeting.address(), seat.size());
    }

    private ControlChannel knock(InetSocketAddress door, int size) throws IOException {
        // A channel's socket, since an interrupt must end the wait.
        Socket socket = SocketChannel.open().socket();
        try {
            // Even the last try gets the time that an answer takes.
            Duration left = Duration.ofNanos(Math.max(endNs - System.nanoTime(), 0) + 2 * Meeting.GRACE_NS);
            socket.connect(Network.resolve(door), Network.millis(left));
            ControlChannel line = new ControlChannel(socket);
            line.setTimeout(left);
            line.sendIfOpen(new ControlMessage(Kind.HELLO, seat.rank(), secret));
            line.sendIfOpen(new ControlMessage(Kind.JOIN, size, String.valueOf(seat.attempt())));
            ControlMessage answer = line.receive();
            if (answer.kind() == Kind.FAILED) {
                throw new Refusal(answer.text());
            }
            if (answer.kind() != Kind.WELCOME) {
                // A socket that dials a free port of its own host can reach itself, and then reads its own secret.
                throw new IOException(answer.kind() == Kind.LEFT ? answer.text() : "nothing listens there");
            }
            // Rank 0 gives up sooner, and knows whose fault it is.
            line.setTimeout(seat.deadline().multipliedBy(2).plusSeconds(1));
            return line;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    private static void checkInterrupt() throws InterruptedIOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("the thread was interrupted");
        }
    }

    @Override
    public int rank() {
        return seat.rank();
    }

    @Override
    public List<String> allgather(String card) throws IOException {
        channel.sendIfOpen(new ControlMessage(Kind.CARD, seat.rank(), card));
        List<String> cards = new ArrayList<>();
        while (cards.size() < seat.size()) {
            ControlMessage message;
            try {
                message = channel.receive();
            } catch (IOException e) {
                checkInterrupt();
                throw new IOException("rank 0 is gone or silent", e);
            }
            if (message.kind() != Kind.CARD) {
                throw new Refusal(message.text());
            }
            if (message.number() != cards.size()) {
                throw new ProtocolException(
                        "rank 0 sent the card of rank " + message.number() + " in place of " + cards.size());
            }
            cards.add(message.text());
        }
        return cards;
    }

    @Override
    public long dropped() {
        return meeting == null ? 0 : meeting.dropped();
    }

    @Override
    public void close() {
        CloseHelper.close(meeting);
        channel.close();
    }
}
