package io.tutti.internal.transport;

import io.aeron.FragmentAssembler;
import io.aeron.Image;
import io.aeron.Subscription;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.logbuffer.Header;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.agrona.DirectBuffer;
import org.agrona.collections.Int2ObjectHashMap;

/**
 * Links over Aeron: one subscription for all that comes in, and a publication to each peer that gets a frame.
 *
 * <p>A publication's session is its sender's rank. The stream is a random number, and {@link Datagrams} keeps
 * out what does not come from the job's ranks.
 */
final class AeronTransport implements Transport {
    private final LinkPlan plan;
    private final Medium medium;
    private final FrameHandler handler;
    private final Subscription subscription;
    private final FragmentHandler assembler = new FragmentAssembler(this::onMessage, 0, true);
    private final Int2ObjectHashMap<AeronLink> links = new Int2ObjectHashMap<>();
    private final Queue<AeronLink> owingReceipt = new ArrayDeque<>();
    private final Queue<Integer> lost = new ConcurrentLinkedQueue<>();

    /** A poll that took frames may have left others in the logs, where no socket tells of them. */
    private boolean mayHaveFrames;

    AeronTransport(LinkPlan plan, Medium medium, FrameHandler handler) {
        this.plan = plan;
        this.medium = medium;
        this.handler = handler;
        try {
            subscription = medium.client()
                    .addSubscription(
                            medium.inboundChannel(),
                            new SecureRandom().nextInt(),
                            image -> medium.onImage(),
                            this::onImageGone);
        } catch (RuntimeException e) {
            medium.close();
            throw new LinkException("cannot listen on " + medium.inboundChannel(), e);
        }
    }

    @Override
    public String card() {
        return subscription.streamId() + "@" + medium.endpoint(subscription);
    }

    @Override
    public Link connect(int peer, String card) {
        String[] streamAndEndpoint = card.split("@", 2);
        String channel = medium.channelTo(streamAndEndpoint[1])
                .sessionId(plan.rank())
                .termLength(medium.termLength)
                .mtu(medium.mtu())
                .build();
        int stream = Integer.parseInt(streamAndEndpoint[0]);
        AeronLink link = new AeronLink(medium, peer, channel, stream, plan.deadline(), () -> lost.add(peer));
        links.put(peer, link);
        return link;
    }

    @Override
    public int poll(int limit) {
        int work = medium.receive(limit) + subscription.poll(assembler, limit * links.size());
        // A receipt may have to wait for room, like any frame.
        for (int i = owingReceipt.size(); i > 0; i--) {
            AeronLink link = owingReceipt.remove();
            if (!link.sendReceipt()) {
                owingReceipt.add(link);
            }
        }
        for (Integer peer; (peer = lost.poll()) != null; work++) {
            handler.onLinkLost(
                    peer, "nothing was heard from it for " + plan.deadline().toSeconds() + " s");
        }
        medium.check();
        mayHaveFrames = work > 0;
        return work;
    }

    /** See {@link Links#maxBlockNs}. */
    long maxBlockNs() {
        return mayHaveFrames ? 0 : medium.maxBlockNs();
    }

    private void onMessage(DirectBuffer buffer, int offset, int length, Header header) {
        int peer = header.sessionId();
        AeronLink link = links.get(peer);
        if (link == null) {
            return;
        }
        long kind = header.reservedValue() & Datagrams.KIND_MASK;
        if (kind == AeronLink.FRAME) {
            handler.onFrame(peer, buffer.addressOffset() + offset, length);
        } else if (kind == AeronLink.RECEIPT_REQUEST) {
            owingReceipt.add(link);
        } else if (kind == AeronLink.RECEIPT) {
            link.onReceipt();
        }
    }

    private void onImageGone(Image image) {
        if (!image.isEndOfStream() && links.containsKey(image.sessionId())) {
            lost.add(image.sessionId());
        }
    }

    long strayDatagrams() {
        return medium.strayDatagrams();
    }

    @Override
    public void flush() {
        medium.flush();
    }

    @Override
    public void close() {
        medium.close();
    }
}
