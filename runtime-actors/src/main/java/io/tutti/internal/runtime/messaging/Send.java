package io.tutti.internal.runtime.messaging;

import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.progress.WaitDependency;
import io.tutti.internal.transport.Link;
import java.util.List;

/** The sending end of a message. Messages to one peer are matched in the order in which they were started. */
public non-sealed class Send extends Transfer {

    private enum Stage {
        /** In the peer's queue, for lack of room in the link. */
        QUEUED,
        /** Waiting for a receive to match it. */
        ANNOUNCED,
        STREAMING,
        /** Matched, but the next range of the payload is not ready. */
        PAUSED
    }

    private int destination;
    private int tag;
    private boolean isSynchronous;
    private Stage stage = Stage.QUEUED;
    private long id;
    private boolean isCancelling;

    /** The bytes of the payload that the receiver has asked for and not got. */
    private long unsent;

    private long accepted;
    private long position;
    private long rangeEnd;

    /** The element type that the receiver checks. */
    byte element;

    /** Whether no caller need wait for it, so that closing the rank has to. */
    boolean isDetached;

    public Send(Messaging messaging) {
        super(messaging);
    }

    /** Says where the message goes and what it holds. A synchronous send ends only after its receive has started. */
    public final Send to(long inContext, int peer, int withTag, Region<?> payload, boolean synchronous) {
        context = inContext;
        destination = peer;
        tag = withTag;
        isSynchronous = synchronous;
        element = payload.elementCode();
        carry(payload, 0, payload.bytes());
        return this;
    }

    /** Has it delivered even if the rank closes first. */
    public final Send detach() {
        isDetached = true;
        return this;
    }

    public final int destination() {
        return destination;
    }

    public final int tag() {
        return tag;
    }

    public final boolean isSynchronous() {
        return isSynchronous;
    }

    @Override
    protected void begin() {
        Peer peer = peer();
        stage = Stage.QUEUED;
        isCancelling = false;
        MpiException obstacle = messaging.obstacle(context, destination);
        if (obstacle != null) {
            fail(obstacle);
            return;
        }
        if (peer.hasQueuedEnvelopes() || !writeEnvelope(peer)) {
            peer.queue(this);
        } else {
            messaging.onStarted(destination);
            onEnvelopeWritten();
        }
    }

    /** Returns false if the link is full. */
    final boolean writeEnvelope(Peer peer) {
        if (!isSynchronous && peer.takesEagerly(capacity)) {
            return peer.writeEager(element, tag, context, fingerprint, data, offset, (int) capacity);
        }
        long frame = peer.claim(Frame.ANNOUNCE_LENGTH);
        if (frame == Link.FULL) {
            return false;
        }
        peer.creditMisses += !isSynchronous && peer.isShort(capacity) ? 1 : 0;
        id = peer.register(this);
        stage = Stage.ANNOUNCED;
        Frame.putEnvelope(frame, Frame.ANNOUNCE, element, tag, context, fingerprint);
        Frame.putAnnouncement(frame, capacity, id);
        peer.commit(Frame.ANNOUNCE);
        peer.sent.add(context, tag, capacity);
        return true;
    }

    final void onEnvelopeWritten() {
        if (stage == Stage.QUEUED) {
            succeed();
        }
    }

    /** The receiver asks for the first {@code length} bytes. Returns false if that makes no sense. */
    final boolean onCleared(long length) {
        if (stage != Stage.ANNOUNCED || length < 0 || length > capacity) {
            return false;
        }
        stage = Stage.STREAMING;
        accepted = length;
        unsent = length;
        position = 0;
        rangeEnd = 0;
        peer().stream(this);
        return true;
    }

    /** Picks the next range of the payload with {@link #sendRange}, or returns false if none is ready yet. */
    protected boolean nextRange() {
        sendRange(0, capacity);
        return true;
    }

    protected final void sendRange(long from, long to) {
        position = Math.min(from, accepted);
        rangeEnd = Math.min(to, accepted);
    }

    /** Says that {@link #nextRange} has more to offer. */
    protected final void onRangeReady() {
        if (stage == Stage.PAUSED && !isReached()) {
            stage = Stage.STREAMING;
            peer().stream(this);
        }
    }

    /** Whether {@link #writeChunk} has anything to write. */
    final boolean hasChunk() {
        while (unsent > 0 && position == rangeEnd) {
            if (!nextRange()) {
                return false;
            }
        }
        return unsent > 0;
    }

    /** Returns the bytes written: 0 if the link is full. */
    final int writeChunk(Peer peer) {
        int length = (int) Math.min(rangeEnd - position, peer.link.bulkFrameLength() - Frame.HEADER_LENGTH);
        long frame = peer.claim(Frame.HEADER_LENGTH + length);
        if (frame == Link.FULL) {
            return 0;
        }
        Frame.putHeader(frame, Frame.DATA, id, position);
        data.read(offset + position, null, Frame.payload(frame), length);
        peer.commit(Frame.DATA);
        position += length;
        unsent -= length;
        return length;
    }

    final void onOutOfChunks() {
        stage = Stage.PAUSED;
        if (unsent == 0) {
            peer().forget(id);
            succeed();
        }
    }

    @Override
    public final boolean isUnmatchable() {
        return failure() != null
                && failure() == peer().departure
                && (stage == Stage.QUEUED || stage == Stage.ANNOUNCED)
                && messaging.faults().hasOnlyClosed(context, destination, null);
    }

    @Override
    public void cancel() {
        if (stage == Stage.QUEUED) {
            peer().unqueue(this);
            endCancelled();
        } else if (stage == Stage.ANNOUNCED && !isCancelling) {
            isCancelling = true;
            peer().signal(Frame.CANCEL, id, 0);
        }
    }

    /** The receiver has forgotten the announcement. Returns false if nobody asked it to. */
    final boolean onCancelled() {
        if (!isCancelling || stage != Stage.ANNOUNCED) {
            return false;
        }
        peer().forget(id);
        endCancelled();
        return true;
    }

    /** The receiver will match nothing more. */
    final void onPeerGone(MpiException cause) {
        if (!onCancelled()) {
            abandon(cause);
        }
    }

    @Override
    public final void abandon(MpiException cause) {
        peer().unqueue(this);
        if (stage != Stage.QUEUED) {
            peer().forget(id);
            messaging.faults().passOnRevocation(context, peer());
            peer().signal(Frame.ABANDON, id, 0);
        }
        fail(cause);
    }

    @Override
    public final List<WaitDependency> dependencies() {
        return stage == Stage.ANNOUNCED && !isCancelling
                ? List.of(new WaitDependency(WaitDependency.SEND, context, destination, tag, List.of(destination)))
                : List.of();
    }

    private Peer peer() {
        return messaging.peer(destination);
    }
}
