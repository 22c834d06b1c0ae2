package io.tutti.internal.transport;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** All links of one rank: open them, swap {@linkplain #card cards} with the other ranks, then connect. */
public final class Links implements AutoCloseable {
    private static final List<LinkKind> KINDS = List.of(LinkKind.values());

    private final LinkPlan plan;
    private final FrameHandler handler;
    private final SharedMemory memory;
    private final Loopback loopback;
    private final Link[] links;
    private final LinkSelector selector;
    private @Nullable Doorbells doorbells;
    // Fields of exact types, not a list of transports, so that the polling loop compiles to direct calls.
    private @Nullable RingTransport ring;
    private @Nullable AeronTransport ipc;
    private @Nullable AeronTransport udp;
    private @Nullable GuestTransport guests;

    /** Opens only the transports that the plan uses. */
    public Links(LinkPlan plan, FrameHandler handler) {
        this.plan = plan;
        this.handler = handler;
        memory = new SharedMemory(plan.directory());
        links = new Link[plan.kinds().size()];
        loopback = new Loopback(plan.rank(), handler);
        links[plan.rank()] = loopback;
        try {
            selector = new LinkSelector();
        } catch (IOException e) {
            throw new LinkException("cannot open a selector", e);
        }
        try {
            if (links.length > 1) {
                open(new Doorbells(plan.directory().resolve("doorbells"), links.length));
            }
        } catch (IOException e) {
            close();
            throw new LinkException("cannot open links in " + plan.directory(), e);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private void open(Doorbells ofNode) throws IOException {
        doorbells = ofNode;
        ofNode.listen(plan.rank(), selector);
        MemoryBudget budget = MemoryBudget.of(plan, memory);
        if (plan.peers(LinkKind.RING).length > 0) {
            ring = new RingTransport(plan, memory, budget.ringCapacity(), ofNode, handler);
        }
        if (plan.peers(LinkKind.IPC).length > 0) {
            ipc = new AeronTransport(
                    plan, new IpcDriverClient(plan, memory, budget.ipcTermLength(), ofNode, selector), handler);
        }
        if (plan.peers(LinkKind.UDP).length > 0) {
            udp = new AeronTransport(plan, new UdpDriver(plan, memory, budget, selector, handler), handler);
        }
    }

    /** What the other ranks need in order to reach this one: a word for each kind of link. */
    public String card() {
        return KINDS.stream()
                .map(this::transport)
                .map(transport -> transport == null ? "-" : transport.card())
                .collect(Collectors.joining(","));
    }

    /** Takes the cards of all ranks, in rank order. A link costs memory only from its first frame on. */
    public void connect(List<String> cards) {
        for (int word = 0; word < KINDS.size(); word++) {
            LinkKind kind = KINDS.get(word);
            for (int peer : plan.peers(kind)) {
                String card = cards.get(peer).split(",", -1)[word];
                if (card.equals("-")) {
                    throw new LinkException("rank " + peer + " has no " + kind + " link: the ranks' transports differ");
                }
                links[peer] = Objects.requireNonNull(transport(kind)).connect(peer, card);
            }
        }
    }

    /** Opens UDP to the ranks of other jobs, among which this one goes by a session number, and returns its card. */
    public String openToGuests(int session, InetAddress address) throws IOException {
        if (guests == null) {
            guests = new GuestTransport(plan, session, address, memory, selector, handler);
        }
        return guests.udp.card();
    }

    public Link connectGuest(int peer, int session, String card) {
        return Objects.requireNonNull(guests).connect(peer, session, card);
    }

    /** Gives back all that is kept for a guest that is gone. Its frames are dropped from now on. */
    public void forgetGuest(int session) {
        Objects.requireNonNull(guests).forget(session);
    }

    public SharedMemory sharedMemory() {
        return memory;
    }

    public Link to(int peer) {
        return links[peer];
    }

    /** The broadcast buffer for frames to several ranks of this node, if it uses rings. */
    public @Nullable BroadcastBuffer broadcastBuffer() {
        return ring == null ? null : ring.broadcastBuffer();
    }

    /**
     * Hands up to about {@code limit} frames for each peer to the handler.
     *
     * @return 0 only if nothing moved
     */
    public int poll(int limit) {
        int work = pollSharedMemory(limit);
        if (guests != null) {
            work += guests.udp.poll(limit);
        }
        return udp == null ? work : work + udp.poll(limit);
    }

    private int pollSharedMemory(int limit) {
        int work = loopback.poll(limit) + (ring == null ? 0 : ring.poll(limit));
        return ipc == null ? work : work + ipc.poll(limit);
    }

    /**
     * Asks the node's ranks to end the next {@link #block} when they write to this one. If neither this nor one more
     * {@link #poll} moves anything, no frame can go unnoticed. {@link #disarm} must follow.
     *
     * @param needsRoom whether to be woken also when a full link has room again
     * @return 0 only if nothing moved
     */
    public int arm(boolean needsRoom) {
        if (doorbells != null) {
            doorbells.arm(needsRoom);
        }
        // A poll that meets the padding at the end of a ring or term reports nothing, and leaves what lies behind it.
        return pollSharedMemory(1);
    }

    public void disarm() {
        if (doorbells != null) {
            doorbells.disarm();
        }
    }

    /** How long the links can do without a poll, if nothing arrives. */
    public long maxBlockNs() {
        long ownNs = doorbells != null && doorbells.hasLostRing() ? LinkSelector.TICK_NS : Long.MAX_VALUE;
        long aeronNs =
                Math.min(maxBlockNs(udp), Math.min(maxBlockNs(ipc), maxBlockNs(guests == null ? null : guests.udp)));
        return loopback.isEmpty() ? Math.min(ownNs, aeronNs) : 0;
    }

    private static long maxBlockNs(@Nullable AeronTransport transport) {
        return transport == null ? Long.MAX_VALUE : transport.maxBlockNs();
    }

    /** Blocks until there may be something to poll. One thread may do so while another uses the links. */
    public void block(long timeoutNs) {
        selector.block(timeoutNs);
    }

    /** Ends the {@link #block} of this rank or of another on its node. Any thread may call it, at any time. */
    public void wake(int peer) {
        if (peer == plan.rank()) {
            selector.wake();
        } else if (peer < links.length) {
            ringUnlessClosed(peer);
        }
    }

    private synchronized void ringUnlessClosed(int peer) {
        if (doorbells != null) {
            doorbells.ring(peer);
        }
    }

    /** Puts committed frames on the wire. */
    public void flush() {
        if (udp != null) {
            udp.flush();
        }
        if (guests != null) {
            guests.udp.flush();
        }
    }

    /** How many datagrams were dropped because they lacked the key, or were malformed, altered or replayed. */
    public long strayDatagrams() {
        return (udp == null ? 0 : udp.strayDatagrams()) + (guests == null ? 0 : guests.udp.strayDatagrams());
    }

    private @Nullable Transport transport(LinkKind kind) {
        return switch (kind) {
            case RING -> ring;
            case IPC -> ipc;
            case UDP -> udp;
        };
    }

    @Override
    public synchronized void close() {
        disarm();
        // The selector first, since a socket stays open for as long as it is registered.
        CloseHelper.closeAll(selector, doorbells, guests, udp, ipc, ring);
        doorbells = null;
        guests = null;
        udp = null;
        ipc = null;
        ring = null;
    }
}
