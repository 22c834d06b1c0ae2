package io.tutti.internal.transport;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Links within a node: one Agrona ring for each directed pair of ranks, in the receiver's file. A poll reads the rings
 * that have been in use lately, and finds the others by their bits in the {@link RingFile}.
 */
final class RingTransport implements Transport {
    /** So many quiet rings cost a poll less than their writers would spend on the bits. */
    private static final int ALWAYS_POLLED = 4;

    private static final int POLLS_PER_REVIEW = 4096;

    private final LinkPlan plan;
    private final SharedMemory memory;
    private final int[] peers;
    private final int capacity;
    private final FrameHandler handler;
    private final Doorbells doorbells;
    private final RingFile ownFile;
    private final BroadcastBuffer broadcastBuffer;
    private final Incoming[] incoming;
    private final Incoming[] polled;
    private int polledCount;
    private int polls;

    RingTransport(LinkPlan plan, SharedMemory memory, int capacity, Doorbells doorbells, FrameHandler handler) {
        this.doorbells = doorbells;
        this.plan = plan;
        this.memory = memory;
        this.capacity = capacity;
        this.handler = handler;
        peers = plan.peers(LinkKind.RING);
        incoming = new Incoming[peers.length];
        polled = new Incoming[peers.length];
        ownFile = new RingFile(memory, plan.directory(), plan.rank(), peers.length, capacity);
        ownFile.reserveBits();
        broadcastBuffer = new BroadcastBuffer(ownFile);
    }

    @Override
    public String card() {
        return Integer.toString(capacity);
    }

    @Override
    public Link connect(int peer, String card) {
        RingFile peerFile = new RingFile(memory, plan.directory(), peer, peers.length, Integer.parseInt(card));
        int index = Arrays.binarySearch(peers, peer);
        incoming[index] = new Incoming(index, peerFile);
        int ranksBelowThisOne = -Arrays.binarySearch(peers, plan.rank()) - 1;
        return new RingLink(peerFile, ranksBelowThisOne - (peer < plan.rank() ? 1 : 0), doorbells, peer);
    }

    BroadcastBuffer broadcastBuffer() {
        return broadcastBuffer;
    }

    @Override
    public int poll(int limit) {
        for (int word = 0; polledCount < peers.length && word * Long.SIZE < peers.length; word++) {
            for (long bits = ownFile.takeAnnounced(word); bits != 0; bits &= bits - 1) {
                startPolling(incoming[word * Long.SIZE + Long.numberOfTrailingZeros(bits)]);
            }
        }
        int frames = 0;
        for (int i = 0; i < polledCount; i++) {
            frames += polled[i].read(limit);
        }
        if (polledCount > ALWAYS_POLLED && ++polls % POLLS_PER_REVIEW == 0) {
            stopPollingQuietRings();
        }
        return frames;
    }

    private void startPolling(Incoming ring) {
        if (!ring.isPolled) {
            ring.setPolled(true);
            polled[polledCount++] = ring;
        }
    }

    private void stopPollingQuietRings() {
        for (int i = polledCount - 1; i >= 0 && polledCount > ALWAYS_POLLED; i--) {
            Incoming ring = polled[i];
            if (!ring.wasUsed) {
                ring.setPolled(false);
                polled[i] = polled[--polledCount];
                if (ring.reader.ring.size() > 0) {
                    startPolling(ring);
                }
            }
            ring.wasUsed = false;
        }
    }

    /** How many rings a poll reads. */
    int polledRings() {
        return polledCount;
    }

    @Override
    public void close() {
        Stream.of(incoming).filter(Objects::nonNull).forEach(ring -> ring.peerFile.close());
        ownFile.close();
    }

    private final class Incoming {
        private final int index;
        private final RingFile peerFile;
        private final RingReader reader;
        private boolean isPolled;
        private boolean wasUsed;

        Incoming(int index, RingFile peerFile) {
            this.index = index;
            this.peerFile = peerFile;
            reader = new RingReader(ownFile.ring(index), peers[index], peerFile, handler);
        }

        void setPolled(boolean now) {
            isPolled = now;
            ownFile.setPolled(index, now);
        }

        int read(int limit) {
            int frames = reader.read(limit);
            if (frames > 0) {
                wasUsed = true;
                // Not for each frame's worth of room, since every wake-up costs both ranks a system call.
                if (doorbells.needsRoom(peers[index]) && reader.ring.size() <= capacity / 2) {
                    doorbells.ring(peers[index]);
                }
            }
            return frames;
        }
    }
}
