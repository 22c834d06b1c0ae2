package io.tutti.internal.transport;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;

/** Links within a node: one Agrona ring for each directed pair of ranks, in the receiver's file. */
final class RingTransport implements Transport {
    private final LinkPlan plan;
    private final int[] peers;
    private final int capacity;
    private final FrameHandler handler;
    private final Doorbells doorbells;
    private final RingFile ownFile;
    private final BroadcastBuffer broadcastBuffer;
    private Reader[] readers = {};

    RingTransport(LinkPlan plan, int capacity, Doorbells doorbells, FrameHandler handler) {
        this.doorbells = doorbells;
        this.plan = plan;
        this.capacity = capacity;
        this.handler = handler;
        peers = plan.peers(LinkKind.RING);
        ownFile = new RingFile(plan.directory(), plan.rank(), peers.length, capacity);
        broadcastBuffer = new BroadcastBuffer(ownFile);
    }

    @Override
    public String card() {
        return Integer.toString(capacity);
    }

    @Override
    public Link connect(int peer, String card) {
        RingFile peerFile = new RingFile(plan.directory(), peer, peers.length, Integer.parseInt(card));
        readers = Arrays.copyOf(readers, readers.length + 1);
        readers[readers.length - 1] = new Reader(peer, peerFile, ownFile.ring(Arrays.binarySearch(peers, peer)));
        long ranksBelowThisOne = IntStream.of(peers)
                .filter(other -> other != peer && other < plan.rank())
                .count();
        return new RingLink(peerFile.ring((int) ranksBelowThisOne), doorbells, peer);
    }

    BroadcastBuffer broadcastBuffer() {
        return broadcastBuffer;
    }

    @Override
    public int poll(int limit) {
        int frames = 0;
        for (Reader reader : readers) {
            frames += reader.read(limit);
        }
        return frames;
    }

    @Override
    public void close() {
        for (Reader reader : readers) {
            reader.peerFile.close();
        }
        ownFile.close();
    }

    private final class Reader implements MessageHandler {
        private final int peer;
        private final RingFile peerFile;
        private final OneToOneRingBuffer ring;

        Reader(int peer, RingFile peerFile, OneToOneRingBuffer ring) {
            this.peer = peer;
            this.peerFile = peerFile;
            this.ring = ring;
        }

        int read(int limit) {
            int frames = ring.read(this, limit);
            // Not for each frame's worth of room, since every wake-up costs both ranks a system call.
            if (frames > 0 && doorbells.needsRoom(peer) && ring.size() <= capacity / 2) {
                doorbells.ring(peer);
            }
            return frames;
        }

        @Override
        public void onMessage(int type, MutableDirectBuffer buffer, int index, int paddedLength) {
            buffer.boundsCheck(index, paddedLength);
            long address = buffer.addressOffset() + index;
            if (type == RingLink.BROADCAST_POINTER) {
                BroadcastBuffer.read(peerFile, address, peer, handler);
            } else {
                handler.onFrame(peer, address, Objects.checkIndex(RingLink.frameLength(type), paddedLength + 1));
            }
        }
    }
}
