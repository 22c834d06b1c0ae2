package io.tutti.internal.runtime.messaging;

import io.tutti.internal.control.Warnings;
import io.tutti.internal.transport.FrameHandler;
import org.agrona.BufferUtil;
import org.agrona.UnsafeApi;

/** Decodes the frames that arrive and hands each to the transfer that it belongs to. */
final class Inbound implements FrameHandler {
    private final Messaging messaging;
    private long malformedFrames;
    private boolean hasWarned;

    Inbound(Messaging messaging) {
        this.messaging = messaging;
    }

    long malformedFrames() {
        return malformedFrames;
    }

    @Override
    public void onFrame(int from, long frame, int length) {
        Peer peer = messaging.peer(from);
        if (peer.hasFailed) {
            return;
        }
        peer.framesIn++;
        if (length < Frame.HEADER_LENGTH || !dispatch(peer, frame, length - Frame.HEADER_LENGTH)) {
            malformedFrames++;
        }
    }

    /** Returns false for a frame that no correct peer sends. An unknown id is fine: that transfer was abandoned. */
    private boolean dispatch(Peer peer, long frame, int payloadLength) {
        byte kind = Frame.kind(frame);
        if (kind == Frame.EAGER) {
            return onEager(peer, frame, payloadLength);
        }
        long id = Frame.id(frame);
        return switch (kind) {
            case Frame.ANNOUNCE ->
                payloadLength == Frame.ANNOUNCE_LENGTH - Frame.HEADER_LENGTH && onAnnounce(peer, frame);
            case Frame.CLEAR -> {
                Send send = peer.announced(id);
                yield send == null || send.onCleared(Frame.value(frame));
            }
            case Frame.DATA -> {
                Receive receive = peer.streamingIn.get(id);
                yield receive == null || receive.onData(Frame.value(frame), Frame.payload(frame), payloadLength);
            }
            case Frame.CANCELLED -> {
                Send send = peer.announced(id);
                yield send == null || send.onCancelled();
            }
            default -> onNotice(kind, peer, frame, payloadLength);
        };
    }

    private boolean onNotice(byte kind, Peer peer, long frame, int payloadLength) {
        switch (kind) {
            case Frame.CREDIT -> peer.credit.refund(Frame.value(frame));
            case Frame.CANCEL -> onCancel(peer, Frame.id(frame));
            case Frame.ABANDON -> onAbandon(peer, Frame.id(frame));
            case Frame.REVOKE ->
                messaging.faults().onRevoked(peer, Revocation.of(ControlFrame.read(frame, payloadLength)));
            case Frame.RELAY -> {
                return messaging.faults().onRelayRequest(peer, ControlFrame.read(frame, payloadLength));
            }
            case Frame.VOTE -> {
                return messaging.faults().onVote(peer, ControlFrame.read(frame, payloadLength));
            }
            case Frame.PING -> {
                peer.signal(Frame.PONG, 0, 0);
                peer.livenessFramesIn++;
            }
            case Frame.PONG -> peer.livenessFramesIn++;
            case Frame.PROBE -> {
                peer.livenessFramesIn++;
                return messaging.probeListener.test(
                        ControlFrame.read(frame, payloadLength).payload());
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private boolean onEager(Peer peer, long frame, int length) {
        if (Frame.tag(frame) < 0) {
            return false;
        }
        peer.received.add(Frame.context(frame), Frame.tag(frame), length);
        Receive receive = messaging.posted.take(Frame.context(frame), peer.number, Frame.tag(frame));
        if (receive != null) {
            receive.onEager(peer, frame, length);
        } else {
            UnexpectedMessage arrival = messaging.unexpected.add(peer.number, frame, length);
            arrival.id = UnexpectedMessage.EAGER;
            arrival.length = length;
            UnsafeApi.copyMemory(null, Frame.payload(frame), arrival.payload, BufferUtil.ARRAY_BASE_OFFSET, length);
            messaging.onUnexpected(arrival);
        }
        return true;
    }

    private boolean onAnnounce(Peer peer, long frame) {
        if (Frame.tag(frame) < 0 || Frame.announcedLength(frame) < 0 || Frame.announcedId(frame) < 0) {
            return false;
        }
        peer.received.add(Frame.context(frame), Frame.tag(frame), Frame.announcedLength(frame));
        Receive receive = messaging.posted.take(Frame.context(frame), peer.number, Frame.tag(frame));
        if (receive != null) {
            receive.onAnnounced(peer.number, frame);
        } else {
            UnexpectedMessage arrival = messaging.unexpected.add(peer.number, frame, 0);
            arrival.id = Frame.announcedId(frame);
            arrival.length = Frame.announcedLength(frame);
            peer.announcedIn.put(arrival.id, arrival);
            messaging.onUnexpected(arrival);
        }
        return true;
    }

    private void onCancel(Peer peer, long id) {
        UnexpectedMessage arrival = peer.announcedIn.get(id);
        if (arrival != null && arrival.isQueued()) {
            messaging.unexpected.remove(arrival);
            messaging.retire(arrival);
            peer.signal(Frame.CANCELLED, id, 0);
        }
    }

    private void onAbandon(Peer peer, long id) {
        UnexpectedMessage arrival = peer.announcedIn.get(id);
        Receive receive = peer.streamingIn.get(id);
        if (arrival != null) {
            arrival.isAbandoned = true;
        } else if (receive != null) {
            receive.abandon(messaging.faults().abandonedBy(peer.number, receive.context));
        }
    }

    @Override
    public void onLinkLost(int peer, String cause) {
        messaging.peer(peer).linkLoss = cause;
    }

    @Override
    public void onLinkSilent(int peer, String diagnosis) {
        if (!hasWarned && messaging.peer(peer).departure == null) {
            hasWarned = true;
            Warnings.log("rank %d cannot reach %s yet: %s"
                    .formatted(messaging.self, peer < messaging.jobSize ? "rank " + peer : "another job", diagnosis));
        }
    }
}
