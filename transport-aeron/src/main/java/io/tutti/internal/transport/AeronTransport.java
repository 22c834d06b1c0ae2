package io.tutti.internal.transport;

import io.aeron.ChannelUriStringBuilder;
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
 * <p>A publication's initial term id is its sender's rank. The stream is a random number, and {@link Datagrams} keeps
 * out what does not come from the job's ranks.
 */
final class AeronTransport implements Transport {
    private final LinkPlan plan;
    private final AeronDriver driver;
    private final FrameHandler handler;
    private final Subscription subscription;
    private final FragmentHandler assembler = new FragmentAssembler(this::onMessage, 0, true);
    private final Int2ObjectHashMap<AeronLink> links = new Int2ObjectHashMap<>();
    private final Queue<AeronLink> owingReceipt = new ArrayDeque<>();
    private final Queue<Integer> lost = new ConcurrentLinkedQueue<>();

    /** A poll that took frames may have left others in the logs, where no socket tells of them. */
    private boolean mayHaveFrames;

    AeronTransport(LinkPlan plan, AeronDriver driver, FrameHandler handler) {
        this.plan = plan;
        this.driver = driver;
        this.handler = handler;
        try {
            subscription = driver.client()
                    .addSubscription(
                            driver.inboundChannel(),
                            new SecureRandom().nextInt(),
                            image -> driver.onImage(),
                            this::onImageGone);
        } catch (RuntimeException e) {
            driver.close();
            throw new LinkException("cannot listen on " + driver.inboundChannel(), e);
        }
    }

    @Override
    public String card() {
        return subscription.streamId() + "@" + driver.endpoint(subscription);
    }

    @Override
    public Link connect(int peer, String card) {
        String[] streamAndEndpoint = card.split("@", 2);
        ChannelUriStringBuilder channel = driver.channelTo(streamAndEndpoint[1])
                .sessionId(plan.rank())
                .initialPosition(0, plan.rank(), driver.termLength)
                .mtu(driver.mtu());
        int stream = Integer.parseInt(streamAndEndpoint[0]);
        AeronLink link = new AeronLink(driver, peer, channel, stream, plan.deadline(), () -> lost.add(peer));
        links.put(peer, link);
        return link;
    }

    @Override
    public int poll(int limit) {
        int work = driver.receive(limit) + subscription.poll(assembler, limit * links.size());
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
        driver.check();
        mayHaveFrames = work > 0;
        return work;
    }

    /** See {@link Links#maxBlockNs}. */
    long maxBlockNs() {
        return mayHaveFrames ? 0 : driver.maxBlockNs();
    }

    private void onMessage(DirectBuffer buffer, int offset, int length, Header header) {
        int peer = header.initialTermId();
        AeronLink link = links.get(peer);
        if (link == null) {
            return;
        }
        long kind = header.reservedValue() & Datagrams.KIND_MASK;
        if (kind == AeronLink.FRAME) {
            handler.onFrame(peer, buffer.addressOffset() + offset, length);
        } else if (kind == AeronLink.RECEIPT_REQUEST) {
            link.onReceiptRequest();
            owingReceipt.add(link);
        } else if (kind == AeronLink.RECEIPT) {
            link.onReceipt();
        }
    }

    private void onImageGone(Image image) {
        if (!image.isEndOfStream() && links.containsKey(image.initialTermId())) {
            lost.add(image.initialTermId());
        }
    }

    /** See {@link AeronLink#endStream}. */
    void endStreams() {
        links.values().forEach(AeronLink::endStream);
    }

    long strayDatagrams() {
        return driver.strayDatagrams();
    }

    @Override
    public void flush() {
        driver.flush();
    }

    @Override
    public void close() {
        driver.close();
    }
}
