package io.tutti.internal.runtime.messaging;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.progress.Engine;
import io.tutti.internal.runtime.progress.WaitDependency;
import io.tutti.internal.transport.BroadcastBuffer;
import io.tutti.internal.transport.Link;
import io.tutti.internal.transport.LinkPlan;
import io.tutti.internal.transport.Links;
import io.tutti.internal.transport.SharedMemory;
import io.tutti.internal.transport.SharedMemoryException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** A rank's traffic with all ranks of its job. Every method needs the progress lock. */
public final class Messaging implements Engine {
    private static final int NO_PEER = -1;

    /** Is set in the ids of the contexts of streams and partitioned transfers. */
    private static final long TIED_KINDS = 2;

    final PostedReceives posted = new PostedReceives();
    final UnexpectedQueue unexpected = new UnexpectedQueue();
    final int self;

    /** Peers from this number on are ranks of other jobs. */
    final int jobSize;

    /** The contexts that are closed here. Any other that is not in use may be one that this rank has yet to make. */
    final RecentContexts retired = new RecentContexts();

    /** The parents of the {@linkplain Faults#tie tied} contexts that only a peer has opened so far. */
    final Long2ObjectHashMap<Long> unopened = new Long2ObjectHashMap<>();

    final BooleanSupplier isSingleThreaded;

    private final Inbound inbound = new Inbound(this);
    private final Backlog backlog = new Backlog();
    private final Links links;
    private Peer[] peers = {};

    /** Stands at the numbers of all guests that are forgotten. */
    private @Nullable Peer forgotten;

    private final Faults faults = new Faults(this);

    Predicate<byte[]> probeListener = probe -> true;

    private Consumer<UnexpectedMessage> lateListener = arrival -> {};
    private long armedLimitNs;
    private int lastPeerSincePoll = NO_PEER;

    /**
     * Opens the links. They carry nothing until {@link #connect}.
     *
     * @param isSingleThreaded whether no other thread could send to a thread of this rank that waits
     */
    public Messaging(LinkPlan plan, BooleanSupplier isSingleThreaded) {
        this.isSingleThreaded = isSingleThreaded;
        self = plan.rank();
        jobSize = plan.kinds().size();
        links = new Links(plan, inbound);
    }

    /** What the other ranks need in order to reach this one. */
    public String card() {
        return links.card();
    }

    /** Takes the cards of all ranks, in rank order. */
    public void connect(List<String> cards) {
        links.connect(cards);
        peers = new Peer[cards.size()];
        Arrays.setAll(peers, peer -> new Peer(peer, links.to(peer), new Credit(peers.length), backlog));
    }

    /** Any thread may use it. */
    public SharedMemory sharedMemory() {
        return links.sharedMemory();
    }

    /** The links to the ranks of other jobs. */
    public GuestLinks guests() {
        return new GuestLinks(this, links);
    }

    /** Returns the number of the new peer, which it also gives to the function that makes its link. */
    int addPeer(IntFunction<Link> link, Credit credit) {
        int number = peers.length;
        Peer peer = new Peer(number, link.apply(number), credit, backlog);
        peers = Arrays.copyOf(peers, number + 1);
        peers[number] = peer;
        return number;
    }

    /** Drops all that is kept for a guest that is gone. Its number is not given out again, since groups may name it. */
    void forgetPeer(Peer peer) {
        if (forgotten == null) {
            forgotten = new Peer(peer.number, peer.link, peer.credit, backlog);
            forgotten.cutOff();
            forgotten.hasFailed = true;
            forgotten.departure = new MpiException(ErrorClass.PROC_FAILED, "a rank of another job is gone");
        }
        faults.forget(peer);
        peers[peer.number] = forgotten;
    }

    @Override
    public int poll(int limit) {
        lastPeerSincePoll = NO_PEER;
        try {
            return faults.breakdown() == null ? links.poll(limit) + backlog.pump() : 0;
        } catch (RuntimeException | OutOfMemoryError e) {
            return onBreakdown(e);
        }
    }

    /** Counts as work, since it ends every wait. */
    private int onBreakdown(Throwable cause) {
        if (cause instanceof SharedMemoryException) {
            faults.failAll(new MpiException(ErrorClass.NO_MEM, "a link cannot grow: " + cause.getMessage(), cause));
            return 1;
        }
        String reason = cause + (cause.getCause() == null ? "" : ": " + cause.getCause());
        faults.failAll(
                new MpiException(ErrorClass.INTERN, "the links of this rank have broken down: " + reason, cause));
        return 1;
    }

    @Override
    public void flush() {
        try {
            links.flush();
        } catch (RuntimeException e) {
            backlog.onLinkError(e);
        }
    }

    @Override
    public long arm() {
        int work = 0;
        if (faults.breakdown() == null) {
            try {
                work = links.arm(!backlog.isEmpty());
            } catch (RuntimeException | OutOfMemoryError e) {
                work = onBreakdown(e);
            }
        }
        work += poll(1);
        armedLimitNs = work > 0 ? 0 : maxBlockNs();
        return armedLimitNs;
    }

    private long maxBlockNs() {
        return faults.breakdown() == null ? links.maxBlockNs() : Long.MAX_VALUE;
    }

    @Override
    public void disarm() {
        links.disarm();
    }

    @Override
    public boolean hasEarlierWork() {
        return !backlog.isEmpty() || maxBlockNs() < armedLimitNs / 2;
    }

    @Override
    public void block(long timeoutNs) {
        links.block(timeoutNs);
    }

    @Override
    public void wake() {
        links.wake(self);
    }

    /** Wakes a rank of this node that may be waiting for what the caller has just stored. It needs no lock. */
    public void wake(int peer) {
        links.wake(peer);
    }

    /** Sends a short message with no {@link Send} at all; returns false, having done nothing, if it would need one. */
    public boolean trySend(long context, int to, int tag, Region<?> data) {
        boolean isSent = tryWrite(context, to, tag, 0, data.elementCode(), data, 0, data.bytes());
        flush();
        return isSent;
    }

    /** The same for a non-blocking send, which may share a datagram with the next. */
    public boolean tryStartSend(long context, int to, int tag, Region<?> data) {
        boolean isSent = tryWrite(context, to, tag, 0, data.elementCode(), data, 0, data.bytes());
        if (isSent) {
            onStarted(to);
        }
        return isSent;
    }

    /** The same for a part of a region, as plain bytes with a {@linkplain Transfer#stamp fingerprint}. */
    public boolean trySend(long context, int to, int tag, long fingerprint, Region<?> data, long offset, long length) {
        boolean isSent = tryWrite(context, to, tag, fingerprint, Transfer.NO_DATA.elementCode(), data, offset, length);
        flush();
        return isSent;
    }

    private boolean tryWrite(
            long context, int to, int tag, long fingerprint, byte element, Region<?> data, long offset, long length) {
        Peer peer = peers[to];
        if (peer.isShort(length) && !peer.credit.covers(length)) {
            // A rank that only sends has not polled, so its refund may be waiting.
            poll(Short.MAX_VALUE);
        }
        return peer.isShort(length)
                && canWriteEager(context, peer, length)
                && peer.writeEager(element, tag, context, fingerprint, data, offset, (int) length);
    }

    /** Copies a message into shared memory once, for several {@link #postShared}; false if there is no room. */
    public boolean stageShared(long context, int tag, long fingerprint, Region<?> data, long offset, int length) {
        BroadcastBuffer broadcastBuffer = faults.end() == null ? links.broadcastBuffer() : null;
        long frame = broadcastBuffer == null ? Link.FULL : broadcastBuffer.claim(Frame.HEADER_LENGTH + length);
        if (frame != Link.FULL) {
            Frame.putEnvelope(frame, Frame.EAGER, Transfer.NO_DATA.elementCode(), tag, context, fingerprint);
            data.read(offset, null, Frame.payload(frame), length);
        }
        return frame != Link.FULL;
    }

    /** Sends the staged message to one peer; returns false, having done nothing, if that needs a {@link Send}. */
    public boolean postShared(long context, int to, int tag, long length) {
        Peer peer = peers[to];
        boolean isSent = canWriteEager(context, peer, length)
                && Objects.requireNonNull(links.broadcastBuffer()).post(peer.link);
        if (isSent) {
            peer.credit.spend(length);
            peer.sent.add(context, tag, length);
        }
        return isSent;
    }

    private boolean canWriteEager(long context, Peer peer, long length) {
        return peer.credit.covers(length) && !peer.hasQueuedEnvelopes() && obstacle(context, peer.number) == null;
    }

    /** A run of sends to one peer shares datagrams; any other leaves at once, since its caller may compute next. */
    void onStarted(int peer) {
        if (peer != lastPeerSincePoll) {
            lastPeerSincePoll = peer;
            flush();
        }
    }

    /** Why an operation with a peer, or with {@link Envelope#ANY}, cannot succeed in a context; null if it can. */
    public @Nullable MpiException obstacle(long context, int peer) {
        return faults.obstacle(context, peer);
    }

    public int self() {
        return self;
    }

    public Faults faults() {
        return faults;
    }

    /** Drops the messages of a context, now and from now on, unless a receive is waiting for them already. */
    public void retireContext(long context) {
        retired.add(context);
        faults.retire(context);
        for (UnexpectedMessage arrival; (arrival = unexpected.oldest(context, Envelope.ANY, Envelope.ANY)) != null; ) {
            drop(arrival);
        }
        if (!unopened.isEmpty()) {
            unopened.remove(context);
            LongStream.of(Faults.keysWhere(unopened, parent -> parent == context))
                    .forEach(this::retireContext);
        }
    }

    /** Shows the listener each message that is dropped because it has come after its context was retired. */
    public void onLateMessage(Consumer<UnexpectedMessage> listener) {
        lateListener = listener;
    }

    /** Follows the filing of a message that no receive was waiting for. */
    void onUnexpected(UnexpectedMessage arrival) {
        if (retired.contains(arrival.context)) {
            lateListener.accept(arrival);
            drop(arrival);
        } else if ((arrival.context & TIED_KINDS) != 0 && arrival.fingerprint != 0 && !faults.isTied(arrival.context)) {
            if (retired.contains(arrival.fingerprint)) {
                retireContext(arrival.context);
            } else {
                unopened.put(arrival.context, Long.valueOf(arrival.fingerprint));
            }
        }
    }

    /** Its sender goes on as if it had been received. */
    private void drop(UnexpectedMessage arrival) {
        unexpected.remove(arrival);
        if (arrival.id != UnexpectedMessage.EAGER) {
            peers[arrival.peer].signal(Frame.CLEAR, arrival.id, 0);
        }
        retire(arrival);
    }

    /** Hands the listener what a peer gave to {@link #sendDeadlockProbe}. It returns false if that is malformed. */
    public void onDeadlockProbe(Predicate<byte[]> listener) {
        probeListener = listener;
    }

    /** Also reaches a peer that has closed. The probe is lost if the link has no room for it. */
    public void sendDeadlockProbe(int to, byte[] probe) {
        Peer peer = peers[to];
        if (peer.isReachable && peer.isShort(probe.length)) {
            new ControlFrame(Frame.PROBE, 0, 0, 0, probe).writeTo(peer);
            flush();
        }
    }

    /** Whether all that was written has arrived, or never will. */
    public boolean isDrained() {
        boolean isDrained = true;
        for (Peer peer : peers) {
            // Every link is asked, since asking is what sends for its receipt.
            isDrained &= peer.isDrained();
        }
        return isDrained;
    }

    public boolean hasArrival(long context) {
        return peekArrival(context, Envelope.ANY, Envelope.ANY) != null;
    }

    public MessageCounts sentTo(int peer) {
        return peers[peer].sent;
    }

    public MessageCounts receivedFrom(int peer) {
        return peers[peer].received;
    }

    public long malformedFrames() {
        return inbound.malformedFrames();
    }

    /** The datagrams that were dropped because they lacked the key or were malformed. */
    public long strayDatagrams() {
        return links.strayDatagrams();
    }

    /** Unmaps the links. Nothing touches them afterwards. */
    public void close(MpiException cause) {
        faults.failAll(cause);
        links.close();
    }

    Stream<Peer> peers() {
        return Stream.of(peers).filter(peer -> !peer.equals(forgotten));
    }

    Peer peer(int number) {
        return peers[number];
    }

    /** The oldest message that fits, unless its context is revoked. */
    @Nullable
    UnexpectedMessage peekArrival(long context, int peer, int tag) {
        UnexpectedMessage arrival = unexpected.oldest(context, peer, tag);
        return arrival == null || faults.isRevoked(context) ? null : arrival;
    }

    @Nullable
    UnexpectedMessage takeArrival(long context, int peer, int tag) {
        UnexpectedMessage arrival = peekArrival(context, peer, tag);
        if (arrival != null) {
            unexpected.remove(arrival);
        }
        return arrival;
    }

    List<WaitDependency> needOfReceive(long context, int peer, int tag, @Nullable Members senders) {
        IntStream helpers = peer != Envelope.ANY
                ? IntStream.of(peer)
                : senders != null ? senders.peers() : IntStream.range(0, peers.length);
        List<Integer> alive =
                helpers.filter(helper -> !faults.isGone(helper)).boxed().toList();
        return List.of(new WaitDependency(WaitDependency.RECEIVE, context, peer, tag, alive));
    }

    /** Frees what an arrival held, once it is out of the queue. */
    void retire(UnexpectedMessage arrival) {
        if (arrival.id == UnexpectedMessage.EAGER) {
            peers[arrival.peer].release(arrival.length);
        } else {
            peers[arrival.peer].announcedIn.remove(arrival.id);
        }
        unexpected.recycle(arrival);
    }
}
