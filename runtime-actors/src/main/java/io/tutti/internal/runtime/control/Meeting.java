package io.tutti.internal.runtime.control;

import io.tutti.internal.runtime.control.ControlMessage.Kind;
import io.tutti.internal.transport.Daemons;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Collects the cards of a {@link Rendezvous} and hands them out. Rank 0 holds it, or a spawned job's parent.
 *
 * <p>A rank asks to {@code JOIN} with the size and the attempt. It hears {@code WELCOME}, {@code FAILED}, or
 * {@code LEFT} if it seems to be of a later job and should try again when this one has gone.
 */
public final class Meeting implements ControlServer.Listener, AutoCloseable {
    /** The size given by a rank 0 that has found the address taken, and only asks why. */
    static final int RIVAL = 0;

    /** A rank that comes again may be heard before its hang-up is. */
    static final long GRACE_NS = TimeUnit.MILLISECONDS.toNanos(250);

    private final Seat job;
    private final InetSocketAddress address;
    private final ControlServer server;

    // Guarded by this.
    private final Map<Integer, ControlChannel> members = new HashMap<>();
    private final Map<Integer, String> cards = new TreeMap<>();
    private int rounds;
    private int timedRound = -1;
    private long ignored;
    private boolean isClosed;

    public Meeting(InetSocketAddress announced, int size, String secret, Duration deadline) throws IOException {
        this(announced, new Seat(0, size, 0, deadline), secret);
    }

    Meeting(InetSocketAddress announced, Seat job, String secret) throws IOException {
        this.job = job;
        // Any name but loopback's may be one that only the others can resolve, or that of a service in front of us.
        boolean isLocal = announced.getHostString().matches("localhost|127\\.[\\d.]+|::1");
        InetAddress own = isLocal ? Network.literal(announced.getHostString()) : InetAddress.getLoopbackAddress();
        ServerSocket socket = new Network("", announced.getPort(), announced.getPort())
                .listen(isLocal ? own : null)
                .socket();
        address = new InetSocketAddress(own, socket.getLocalPort());
        // Any rank passes, so that one of a job of another size learns what is wrong.
        server = new ControlServer(socket, Integer.MAX_VALUE, secret, this);
    }

    /** Where ranks on this host join. */
    public InetSocketAddress address() {
        return address;
    }

    @Override
    public synchronized void onMessage(int rank, ControlChannel channel, ControlMessage message) {
        if (message.kind() == Kind.JOIN && message.text().matches("\\d{1,10}")) {
            channel.sendIfOpen(admit(rank, message.number(), Long.parseLong(message.text()), channel));
        } else if (message.kind() == Kind.CARD && members.get(rank) == channel) {
            collect(rank, message.text());
        } else {
            ignored++;
        }
    }

    synchronized long dropped() {
        return ignored + server.dropped();
    }

    private ControlMessage admit(int rank, int size, long attempt, ControlChannel channel) {
        if (attempt < job.attempt()) {
            return refusal(Seat.stale((int) attempt, job.attempt()));
        }
        if (attempt > job.attempt()) {
            return new ControlMessage(Kind.LEFT, 0, "attempt " + job.attempt() + " still holds the address");
        }
        boolean isFree = await(() -> size != RIVAL && !members.containsKey(rank), GRACE_NS);
        if (isFree && (isClosed || (rounds > 0 && members.size() < job.size()))) {
            return new ControlMessage(Kind.LEFT, 0, "the job there has begun, and lost a rank since");
        }
        if (size != RIVAL && (size != job.size() || rank >= size)) {
            return refusal("rank 0 expects " + job.size() + " ranks, not " + size);
        }
        if (!isFree) {
            return refusal(Seat.taken(rank));
        }
        members.put(rank, channel);
        return new ControlMessage(Kind.WELCOME, rank);
    }

    private void collect(int rank, String card) {
        cards.put(rank, card);
        if (cards.size() == job.size()) {
            rounds++;
            cards.forEach((owner, text) -> tellAll(new ControlMessage(Kind.CARD, owner, text)));
            cards.clear();
            notifyAll();
        } else if (timedRound < rounds) {
            int round = rounds;
            timedRound = round;
            Daemons.named("tutti-meeting").newThread(() -> nameTheAbsent(round)).start();
        }
    }

    private synchronized void nameTheAbsent(int round) {
        if (!await(() -> rounds > round, job.deadline().toNanos())) {
            job.absence(cards::containsKey).ifPresent(who -> tellAll(refusal(who + " " + job.withinDeadline())));
        }
    }

    /** Returns false if the time runs out while the meeting is open. */
    private synchronized boolean await(BooleanSupplier condition, long timeoutNs) {
        long endNs = System.nanoTime() + timeoutNs;
        try {
            while (!isClosed && !condition.getAsBoolean() && endNs - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, endNs - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return isClosed || condition.getAsBoolean();
    }

    /** Until all have met, a rank that goes away may come again. */
    @Override
    public synchronized void onHangUp(int rank, ControlChannel channel) {
        if (members.remove(rank, channel)) {
            cards.remove(rank);
            notifyAll();
            if (rounds > 0) {
                tellAll(refusal("rank " + rank + " is gone"));
            }
        }
    }

    private static ControlMessage refusal(String reason) {
        return new ControlMessage(Kind.FAILED, 0, ControlChannel.clip(reason));
    }

    private void tellAll(ControlMessage message) {
        members.values().forEach(member -> member.sendIfOpen(message));
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        notifyAll();
        server.close();
        members.values().forEach(ControlChannel::close);
    }
}
