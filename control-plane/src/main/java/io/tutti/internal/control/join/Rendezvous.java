package io.tutti.internal.control.join;

import io.tutti.internal.control.Bootstrap;
import io.tutti.internal.control.ControlMember;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.ControlChannel;
import io.tutti.internal.control.protocol.Admission;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import io.tutti.internal.control.protocol.JoinRequest;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.BindException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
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

    /** The server has said no, and asking again would not help. */
    private static final class Refusal extends IOException {
        private static final long serialVersionUID = 1;

        Refusal(String reason) {
            super(reason);
        }
    }

    private record Admitted(ControlChannel channel, ControlMessage welcome) {}

    private final ControlAddress address;
    private final JoinRequest place;
    private final boolean isEncrypted;
    private final long endNs;
    private @Nullable RendezvousServer server;
    private final Admitted admitted;

    /**
     * Finds the server within the deadline. The first {@link #allgather} waits for the rest, and names the absent.
     *
     * @param isHost whether this rank is to hold the server
     * @param isEncrypted whether that server encrypts
     */
    public Rendezvous(ControlAddress address, JoinRequest place, boolean isHost, boolean isEncrypted)
            throws IOException {
        this.isEncrypted = isEncrypted;
        this.address = address;
        this.place = place;
        endNs = System.nanoTime() + place.deadline().toNanos();
        admitted = enter(isHost);
    }

    /** The whole job, if the address is that of a hub which places its ranks, as the testkit's does. */
    public Optional<Bootstrap> placed(Duration deadline) throws IOException {
        return admitted.welcome.texts().isEmpty()
                ? Optional.empty()
                : Optional.of(Bootstrap.ofHub(admitted.channel, admitted.welcome, deadline));
    }

    private Admitted enter(boolean isHost) throws IOException {
        for (long pauseNs = MIN_PAUSE_NS; ; pauseNs = Math.min(MAX_PAUSE_NS, 2 * pauseNs)) {
            try {
                return isHost ? host() : call(address, place.size());
            } catch (IOException e) {
                CloseHelper.close(server);
                checkInterrupt();
                if (e instanceof Refusal) {
                    throw e;
                }
                if (endNs - System.nanoTime() < 2 * pauseNs) {
                    String what = isHost ? "it could not listen at" : "rank 0 never came to";
                    throw new IOException(
                            "%s %s %s (%s)"
                                    .formatted(what, address, JoinRequest.within(place.deadline()), e.getMessage()),
                            e);
                }
            }
            LockSupport.parkNanos(pauseNs);
        }
    }

    private Admitted host() throws IOException {
        try {
            server = new RendezvousServer(address.endpoint(), place, address.secret(), isEncrypted);
        } catch (BindException taken) {
            try {
                return call(address, Admission.RIVAL);
            } catch (Refusal refusal) {
                throw refusal;
            } catch (IOException notFinal) {
                taken.addSuppressed(notFinal);
            }
            throw taken;
        }
        return call(server.address(), place.size());
    }

    private Admitted call(ControlAddress target, int size) throws IOException {
        // Even the last try gets the time that an answer takes.
        Duration left = RendezvousServer.GRACE.multipliedBy(2).plusNanos(Math.max(endNs - System.nanoTime(), 0));
        ControlChannel channel = ControlChannel.dial(target, place.rank(), left);
        try {
            channel.send(ControlMessage.of(Kind.JOIN, size, String.valueOf(place.attempt())));
            ControlMessage answer = channel.receive();
            if (answer.kind() == Kind.REFUSED) {
                throw new Refusal(answer.text());
            }
            if (answer.kind() != Kind.WELCOME) {
                throw new IOException(answer.text());
            }
            channel.setTimeout(place.exchangeTimeout());
            return new Admitted(channel, answer);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    private static void checkInterrupt() throws InterruptedIOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("the thread was interrupted");
        }
    }

    @Override
    public Optional<String> secret() {
        return Optional.of(address.secret());
    }

    @Override
    public JoinRequest place() {
        return place;
    }

    @Override
    public List<String> allgather(String card) throws IOException {
        ControlMessage answer;
        try {
            admitted.channel.send(ControlMessage.of(Kind.CARDS, place.rank(), card));
            answer = admitted.channel.receive();
        } catch (IOException e) {
            checkInterrupt();
            throw new IOException("rank 0 is gone or silent", e);
        }
        if (answer.kind() == Kind.JOB_FAILED) {
            throw new Refusal(answer.text());
        }
        if (answer.kind() != Kind.ALL_CARDS || answer.texts().size() != place.size()) {
            throw new ProtocolException("rank 0 sent " + answer.kind() + " in place of " + place.size() + " cards");
        }
        return answer.texts();
    }

    /** Rank 0 goes on listening, to tell latecomers why they cannot join. */
    @Override
    public void onDone(ControlMember member) {
        admitted.channel.close();
        if (server != null) {
            member.listen(server.jobListener());
        }
    }

    @Override
    public long dropped() {
        return server == null ? 0 : server.dropped();
    }

    /** Before the others hear that rank 0 has left, since they may then come for the next job. */
    @Override
    public void finish() {
        close();
    }

    @Override
    public void close() {
        CloseHelper.close(server);
        admitted.channel.close();
    }
}
