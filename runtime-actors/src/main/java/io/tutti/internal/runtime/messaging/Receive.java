package io.tutti.internal.runtime.messaging;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Elements;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.progress.WaitDependency;
import java.util.List;
import org.agrona.BufferUtil;
import org.jspecify.annotations.Nullable;

/** The receiving end of a message. Once it has matched, it is that message's envelope. */
public non-sealed class Receive extends Transfer implements Envelope {
    private static final long NOT_STREAMING = -1;

    final EnvelopeTable.Place<Receive> place = new EnvelopeTable.Place<>(this);
    long postOrder;
    int wantedPeer;
    int wantedTag;

    private @Nullable Members senders;
    private @Nullable UnexpectedMessage claimed;

    private int peer;
    private int tag;
    private long length;
    private long sentFingerprint;
    private long id = NOT_STREAMING;
    private long accepted;
    private long missing;
    private boolean hasMatched;

    /** Why the message does not fit. It is consumed all the same, so that its sender can go on. */
    private @Nullable MpiException misfit;

    public Receive(Messaging messaging) {
        super(messaging);
    }

    /** Says which messages match, with {@link #ANY} for a peer or tag, and where the payload goes. */
    public final Receive from(long inContext, int fromPeer, int withTag, Region<?> into) {
        context = inContext;
        wantedPeer = fromPeer;
        wantedTag = withTag;
        carry(into, 0, into.bytes());
        return this;
    }

    /** Receives the message that a {@link Probe} has claimed. */
    public final Receive of(UnexpectedMessage message, Region<?> into) {
        claimed = message;
        return from(message.context, message.peer, message.tag, into);
    }

    /** Names who could send, so that waiting for any peer fails once all of them are gone. */
    public final Receive among(Members possibleSenders) {
        if (senders != possibleSenders) {
            senders = possibleSenders;
        }
        return this;
    }

    @Override
    public final int peer() {
        return peer;
    }

    @Override
    public final int tag() {
        return tag;
    }

    @Override
    public final long length() {
        return length;
    }

    public final long sentFingerprint() {
        return sentFingerprint;
    }

    /** Whether it failed because the message that it matched did not fit. */
    public final boolean isMisfit() {
        return misfit != null && misfit == failure();
    }

    /** Called when a message has matched, before its payload arrives; may {@link #carry} another region, or throw. */
    protected void onMatched() {}

    /** Called when a range of the payload is in place. */
    protected void onRangeArrived(long from, long bytes) {}

    final boolean hasWildcard() {
        return wantedPeer == ANY || wantedTag == ANY;
    }

    /** Whether it waits for any of a set of senders that holds this one. */
    final boolean isOpenTo(int sender) {
        return wantedPeer == ANY && senders != null && senders.rankOf(sender) != Members.ABSENT;
    }

    final boolean wants(long inContext, int fromPeer, int withTag) {
        return context == inContext
                && (wantedPeer == fromPeer || wantedPeer == ANY)
                && (wantedTag == withTag || wantedTag == ANY);
    }

    @Override
    protected void begin() {
        UnexpectedMessage arrival = claimed != null ? claimed : messaging.takeArrival(context, wantedPeer, wantedTag);
        claimed = null;
        hasMatched = false;
        if (arrival != null) {
            take(arrival);
            return;
        }
        MpiException obstacle = messaging.faults().obstacle(context, wantedPeer, senders);
        if (obstacle == null) {
            messaging.posted.add(this);
        } else {
            fail(obstacle);
        }
    }

    private void take(UnexpectedMessage arrival) {
        match(arrival.peer, arrival.tag, arrival.element, arrival.fingerprint, arrival.length);
        long announcedId = arrival.id;
        boolean isAbandoned = arrival.isAbandoned;
        if (announcedId == UnexpectedMessage.EAGER) {
            store(0, arrival.payload, BufferUtil.ARRAY_BASE_OFFSET, accepted);
        }
        messaging.retire(arrival);
        if (announcedId == UnexpectedMessage.EAGER) {
            end();
        } else if (isAbandoned) {
            fail(messaging.faults().abandonedBy(peer, context));
        } else {
            clear(announcedId);
        }
    }

    final void onEager(Peer sender, long frame, int payloadLength) {
        match(sender.number, Frame.tag(frame), Frame.element(frame), Frame.fingerprint(frame), payloadLength);
        store(0, null, Frame.payload(frame), accepted);
        sender.release(payloadLength);
        end();
    }

    final void onAnnounced(int sender, long frame) {
        match(sender, Frame.tag(frame), Frame.element(frame), Frame.fingerprint(frame), Frame.announcedLength(frame));
        clear(Frame.announcedId(frame));
    }

    private void match(int fromPeer, int withTag, byte element, long withFingerprint, long messageLength) {
        hasMatched = true;
        peer = fromPeer;
        tag = withTag;
        length = messageLength;
        sentFingerprint = withFingerprint;
        misfit = null;
        accepted = 0;
        try {
            onMatched();
        } catch (MpiException refusal) {
            misfit = refusal;
            return;
        }
        if (withFingerprint != fingerprint) {
            misfit = new MpiException(ErrorClass.NOT_SAME, "the message belongs to a different call");
        } else if (length > 0 && !Elements.compatible(element, data.elementCode())) {
            misfit = wrongType(element);
        } else {
            accepted = Math.min(length, capacity);
            misfit = accepted < length ? truncated() : null;
        }
    }

    private MpiException wrongType(byte element) {
        return new MpiException(
                ErrorClass.TYPE,
                "the message from %s holds %s".formatted(origin(), Elements.mismatch(element, data.elementCode())));
    }

    private MpiException truncated() {
        return new MpiException(
                ErrorClass.TRUNCATE,
                "the message from %s has %d bytes, but the buffer takes only %d".formatted(origin(), length, capacity));
    }

    private String origin() {
        return "rank " + (senders == null ? peer : senders.rankOf(peer)) + " with tag " + tag;
    }

    private void clear(long announcedId) {
        Peer sender = messaging.peer(peer);
        sender.signal(Frame.CLEAR, announcedId, accepted);
        missing = accepted;
        if (missing == 0) {
            end();
        } else {
            id = announcedId;
            sender.streamingIn.put(id, this);
        }
    }

    /** Returns false if the bytes lie outside what was asked for. */
    final boolean onData(long from, long address, int bytes) {
        if (from < 0 || from > accepted - bytes || bytes > missing) {
            return false;
        }
        store(from, null, address, bytes);
        missing -= bytes;
        if (missing == 0) {
            stopStreaming();
            end();
        }
        return true;
    }

    private void store(long from, @Nullable Object base, long address, long bytes) {
        if (bytes > 0) {
            data.write(offset + from, base, address, bytes);
            onRangeArrived(from, bytes);
        }
    }

    private void end() {
        if (misfit == null) {
            succeed();
        } else {
            fail(misfit);
        }
    }

    private void stopStreaming() {
        messaging.peer(peer).streamingIn.remove(id);
        id = NOT_STREAMING;
    }

    @Override
    public final boolean isUnmatchable() {
        return failure() instanceof PeerFailure gone
                && gone.errorClass().equals(ErrorClass.PROC_FAILED)
                && !hasMatched
                && messaging.faults().hasOnlyClosed(context, wantedPeer, senders)
                && !messaging.faults().hasFailed(gone.culprit());
    }

    @Override
    public void cancel() {
        if (messaging.posted.remove(this)) {
            endCancelled();
        }
    }

    @Override
    public final void abandon(MpiException cause) {
        if (id == NOT_STREAMING) {
            messaging.posted.remove(this);
        } else {
            stopStreaming();
        }
        fail(cause);
    }

    /** Once it has matched, the sender's progress engine does the rest. */
    @Override
    public final List<WaitDependency> dependencies() {
        return id == NOT_STREAMING ? messaging.needOfReceive(context, wantedPeer, wantedTag, senders) : List.of();
    }

    @Override
    public void onStall() {
        if (!isReached() && wantedPeer == ANY && id == NOT_STREAMING && senders != null) {
            MpiException desertion = messaging.faults().desertion(senders);
            if (desertion != null) {
                abandon(desertion);
            }
        }
    }
}
