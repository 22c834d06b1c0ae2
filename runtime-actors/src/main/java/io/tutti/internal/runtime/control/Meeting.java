package io.tutti.internal.runtime.control;

import io.tutti.internal.runtime.control.ControlMessage.Kind;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Collects the cards of a {@link Rendezvous} and hands them out. Rank 0 holds it, or a spawned job's parent. */
public final class Meeting implements ControlServer.Listener, AutoCloseable {
    private final int size;
    private final Duration deadline;
    private final InetSocketAddress address;
    private final ControlServer server;

    // Guarded by this.
    private final Map<Integer, ControlChannel> members = new HashMap<>();
    private final SortedMap<Integer, String> cards = new TreeMap<>();
    private CompletableFuture<Boolean> isRoundLate = CompletableFuture.completedFuture(false);
    private boolean hasBegun;

    public Meeting(InetSocketAddress announced, int size, String secret, Duration deadline) throws IOException {
        this.size = size;
        this.deadline = deadline;
        // Any name but loopback's may be one that only the others can resolve, or that of a service in front of us.
        boolean isLocal = announced.getHostString().matches("localhost|127\\.[\\d.]+|::1");
        InetAddress own = isLocal ? Network.literal(announced.getHostString()) : InetAddress.getLoopbackAddress();
        ServerSocket socket = new Network("", announced.getPort(), announced.getPort())
                .listen(isLocal ? own : null)
                .socket();
        address = new InetSocketAddress(own, socket.getLocalPort());
        server = new ControlServer(socket, size, secret, this);
    }

    /** Where ranks on this host join. */
    public InetSocketAddress address() {
        return address;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // a timer
    public synchronized void onMessage(int rank, ControlChannel channel, ControlMessage message) {
        if (message.kind() == Kind.JOIN) {
            if (message.number() != size) {
                refuse(channel, "rank 0 expects " + size + " ranks, not " + message.number());
            } else if (members.putIfAbsent(rank, channel) != null) {
                refuse(channel, "rank " + rank + " has joined already");
            }
        } else if (message.kind() == Kind.CARD && members.get(rank) == channel) {
            if (isRoundLate.isDone()) {
                isRoundLate = new CompletableFuture<Boolean>()
                        .completeOnTimeout(true, deadline.toMillis(), TimeUnit.MILLISECONDS);
                isRoundLate.thenAccept(this::nameTheAbsent);
            }
            collect(rank, message.text());
        }
    }

    private void collect(int rank, String card) {
        cards.put(rank, card);
        if (cards.size() == size) {
            hasBegun = true;
            cards.forEach((owner, text) -> tellAll(new ControlMessage(Kind.CARD, owner, text)));
            cards.clear();
            isRoundLate.complete(false);
        }
    }

    private synchronized void nameTheAbsent(boolean isLate) {
        if (!isLate) {
            return;
        }
        List<Integer> absent = IntStream.range(0, size)
                .filter(rank -> !cards.containsKey(rank))
                .boxed()
                .toList();
        String cause = "ranks " + absent + " of " + size + " never came within " + deadline.toSeconds() + " s";
        tellAll(new ControlMessage(Kind.FAILED, 0, ControlChannel.clip(cause)));
    }

    /** Until all have met, a rank that goes away may come again. */
    @Override
    public synchronized void onHangUp(int rank, ControlChannel channel) {
        if (members.get(rank) == channel && hasBegun) {
            tellAll(new ControlMessage(Kind.FAILED, 0, "rank " + rank + " is gone"));
        } else if (members.remove(rank, channel)) {
            cards.remove(rank);
        }
    }

    private static void refuse(ControlChannel channel, String reason) {
        channel.sendIfOpen(new ControlMessage(Kind.FAILED, 0, reason));
    }

    private void tellAll(ControlMessage message) {
        members.values().forEach(member -> member.sendIfOpen(message));
    }

    @Override
    public synchronized void close() {
        isRoundLate.complete(false);
        server.close();
        members.values().forEach(ControlChannel::close);
    }
}
