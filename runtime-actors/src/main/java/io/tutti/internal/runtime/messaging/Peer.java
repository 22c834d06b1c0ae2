package io.tutti.internal.runtime.messaging;

import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.transport.Link;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.collections.LongArrayQueue;
import org.jspecify.annotations.Nullable;

/** This rank's state towards one rank of the job: what waits for room in the link, and what is under way. */
final class Peer {
    /** Above this, the two copies of a rendezvous overlap by more than its round trip costs. */
    static final int MAX_EAGER_LENGTH = 16 * 1024;

    final int number;
    final Link link;
    final Credit credit;
    final MessageCounts sent = new MessageCounts();
    final MessageCounts received = new MessageCounts();

    /** The peer's announced messages, by its ids: those not yet matched, and those on their way. */
    final Long2ObjectHashMap<UnexpectedMessage> announcedIn = new Long2ObjectHashMap<>();

    final Long2ObjectHashMap<Receive> streamingIn = new Long2ObjectHashMap<>();

    /** Why the peer takes no part in new operations. */
    @Nullable
    MpiException departure;

    /** Whether it departed by a verdict, and not by closing. */
    boolean hasFailed;

    /** Whether it is a rank of another job, from which no news comes any more. */
    boolean isDisconnected;

    /** Whether it is a rank of another job that this one watches even while nothing waits for it. */
    boolean isWatched;

    /** Why the link has given it up, which is only a suspicion. */
    @Nullable
    String linkLoss;

    /** What it revoked, by context. If it fails, others may not have heard. */
    final Map<Long, Revocation> revocationsHeard = new LinkedHashMap<>();

    long framesIn;

    /** Those of the frames that were only signs of life, or probes for a deadlock. */
    long livenessFramesIn;

    // For performance variables: see LinkMeter.
    long queuedOut;
    long creditMisses;

    /** Whether the link may still be written to. */
    boolean isReachable = true;

    private final Backlog backlog;
    private final Long2ObjectHashMap<Send> announcedOut = new Long2ObjectHashMap<>();

    /** Frames that are only a header, as three numbers each: kind, id and value. */
    private final LongArrayQueue signals = new LongArrayQueue(-1);

    private final Queue<ControlFrame> notices = new ArrayDeque<>(0);
    private final Queue<Send> envelopes = new ArrayDeque<>();
    private final Queue<Send> streams = new ArrayDeque<>();
    private long nextId;

    Peer(int number, Link link, Credit credit, Backlog backlog) {
        this.number = number;
        this.link = link;
        this.credit = credit;
        this.backlog = backlog;
    }

    boolean isShort(long length) {
        return length <= MAX_EAGER_LENGTH;
    }

    boolean takesEagerly(long length) {
        return isShort(length) && credit.covers(length);
    }

    boolean hasQueuedEnvelopes() {
        return !envelopes.isEmpty();
    }

    /** Like {@link Link#claim}. A link that breaks counts as full, until the next poll fails all operations. */
    long claim(int length) {
        try {
            return link.claim(length);
        } catch (RuntimeException e) {
            backlog.onLinkError(e);
            return Link.FULL;
        }
    }

    void commit(byte kind) {
        try {
            if (kind == Frame.PING || kind == Frame.PONG || kind == Frame.PROBE || kind == Frame.CREDIT) {
                link.commitWithoutReceipt();
            } else {
                link.commit();
            }
        } catch (RuntimeException e) {
            backlog.onLinkError(e);
        }
    }

    /** Returns false if the link is full. */
    boolean writeEager(byte element, int tag, long context, long fingerprint, Region<?> data, long offset, int length) {
        long frame = claim(Frame.HEADER_LENGTH + length);
        if (frame == Link.FULL) {
            return false;
        }
        Frame.putEnvelope(frame, Frame.EAGER, element, tag, context, fingerprint);
        if (length > 0) {
            data.read(offset, null, Frame.payload(frame), length);
        }
        commit(Frame.EAGER);
        credit.spend(length);
        sent.add(context, tag, length);
        return true;
    }

    /** Notes that one of the peer's eager messages no longer takes room here. */
    void release(long length) {
        long refund = credit.release(length);
        if (refund > 0 && departure == null) {
            signal(Frame.CREDIT, 0, refund);
        }
    }

    void signal(byte kind, long id, long value) {
        if (isReachable && !(signals.isEmpty() && notices.isEmpty() && writeSignal(kind, id, value))) {
            signals.addLong(kind);
            signals.addLong(id);
            signals.addLong(value);
            backlog.add(this);
        }
    }

    void tell(ControlFrame notice) {
        if (isReachable && departure == null && !(notices.isEmpty() && notice.writeTo(this))) {
            notices.add(notice);
            backlog.add(this);
        }
    }

    /** Nothing is written to the link any more, and the messages that the peer has announced will not come. */
    void cutOff() {
        isReachable = false;
        announcedIn.values().forEach(arrival -> arrival.isAbandoned = true);
    }

    void queue(Send send) {
        queuedOut++;
        envelopes.add(send);
        backlog.add(this);
    }

    void stream(Send send) {
        streams.add(send);
        backlog.add(this);
    }

    void unqueue(Send send) {
        if (!envelopes.remove(send)) {
            streams.remove(send);
        }
    }

    long register(Send send) {
        announcedOut.put(nextId, send);
        return nextId++;
    }

    long announcements() {
        return nextId;
    }

    @Nullable
    Send announced(long id) {
        return announcedOut.get(id);
    }

    void forget(long id) {
        announcedOut.remove(id);
    }

    /** A copy of all active sends. */
    List<Send> sends() {
        List<Send> sends = new ArrayList<>(envelopes);
        sends.addAll(announcedOut.values());
        return sends;
    }

    /** Whether any transfer with the peer is under way. */
    boolean isBusy() {
        return hasBacklog() || !announcedOut.isEmpty() || !streamingIn.isEmpty();
    }

    /** Whether all that was written has arrived, or never will. */
    boolean isDrained() {
        try {
            return departure != null || !isReachable || (!hasBacklog() && link.isDrained());
        } catch (RuntimeException e) {
            backlog.onLinkError(e);
            return false;
        }
    }

    /** Releases the link, unless a transfer or a frame still needs it. Returns whether it did. */
    boolean releaseLinkIfIdle() {
        try {
            boolean isIdle = !isBusy() && announcedIn.isEmpty() && isDrained();
            if (!isReachable || (isIdle && departure != null)) {
                link.close();
                return true;
            } else if (isIdle) {
                link.release();
                return true;
            }
        } catch (RuntimeException e) {
            backlog.onLinkError(e);
        }
        return false;
    }

    boolean hasBacklog() {
        return isReachable && !(signals.isEmpty() && notices.isEmpty() && envelopes.isEmpty() && streams.isEmpty());
    }

    /** Writes what has been waiting for room, and returns 0 only if nothing moved. */
    int pump() {
        return isReachable ? pumpSignals() + pumpEnvelopes() + pumpStreams() : 0;
    }

    /** No signal overtakes a notice, since a revocation explains the abandoned sends that follow it. */
    private int pumpSignals() {
        int frames = 0;
        for (; !notices.isEmpty() && notices.element().writeTo(this); frames++) {
            notices.remove();
        }
        for (long frame;
                notices.isEmpty() && !signals.isEmpty() && (frame = claim(Frame.HEADER_LENGTH)) != Link.FULL;
                frames++) {
            byte kind = (byte) signals.pollLong();
            Frame.putHeader(frame, kind, signals.pollLong(), signals.pollLong());
            commit(kind);
        }
        return frames;
    }

    private int pumpEnvelopes() {
        int frames = 0;
        for (; !envelopes.isEmpty() && envelopes.element().writeEnvelope(this); frames++) {
            envelopes.remove().onEnvelopeWritten();
        }
        return frames;
    }

    private int pumpStreams() {
        int work = 0;
        for (Send send; (send = streams.peek()) != null; ) {
            if (!send.hasChunk()) {
                streams.remove().onOutOfChunks();
                work++;
            } else {
                int bytes = work < link.batchLength() ? send.writeChunk(this) : 0;
                if (bytes == 0) {
                    break;
                }
                work += bytes;
            }
        }
        return work;
    }

    private boolean writeSignal(byte kind, long id, long value) {
        long frame = claim(Frame.HEADER_LENGTH);
        if (frame != Link.FULL) {
            Frame.putHeader(frame, kind, id, value);
            commit(kind);
        }
        return frame != Link.FULL;
    }
}
