package io.tutti.internal.transport;

import io.aeron.Image;
import io.aeron.Subscription;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.agrona.CloseHelper;
import org.agrona.collections.Int2ObjectHashMap;

/** Links over Aeron: one subscription for all that comes in, and a publication to each peer that gets a frame. */
final class AeronTransport implements Transport {
    final LinkPlan plan;

    private final AeronDriver driver;
    private final FrameHandler handler;
    private final Subscription subscription;
    private final Int2ObjectHashMap<AeronLink> links = new Int2ObjectHashMap<>();
    private final Queue<AeronLink> owingReceipt = new ArrayDeque<>();
    private final Queue<Integer> lost = new ConcurrentLinkedQueue<>();

    AeronTransport(LinkPlan plan, AeronDriver driver, FrameHandler handler) {
        this.plan = plan;
        this.driver = driver;
        this.handler = handler;
        driver.fragments = this::onFragment;
        try {
            subscription = driver.client()
                    .addSubscription(driver.channel().build(), plan.rank(), this::onImage, this::onImageGone);
        } catch (RuntimeException e) {
            driver.close();
            throw new LinkException("cannot subscribe to " + driver.channel().build(), e);
        }
    }

    @Override
    public String card() {
        return driver.card();
    }

    @Override
    public Link connect(int peer, String card) {
        AeronLink link = new AeronLink(this, driver, peer, driver.connect(peer, card));
        links.put(peer, link);
        return link;
    }

    void forget(int peer) {
        AeronLink link = links.remove(peer);
        link.close();
        owingReceipt.removeIf(link::equals);
        lost.removeIf(each -> each == peer);
        driver.forget(peer);
    }

    @Override
    public int poll(int limit) {
        int work = driver.poll(subscription, limit);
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
        return work;
    }

    /** See {@link Links#maxBlockNs}. */
    long maxBlockNs() {
        return driver.maxBlockNs();
    }

    private void onFragment(int peer, long kind, long address, int length) {
        AeronLink link = links.get(peer);
        if (link == null) {
            return;
        }
        if (kind == AeronLink.FRAME || kind == AeronLink.FRAGMENT) {
            link.reassembly.add(peer, address, length, kind == AeronLink.FRAGMENT, handler);
        } else if (kind == AeronLink.RECEIPT_REQUEST) {
            link.onReceiptRequest();
            owingReceipt.add(link);
        } else if (kind == AeronLink.RECEIPT) {
            link.onReceipt();
        }
    }

    private void onImage(Image image) {
        CloseHelper.close(image.fileChannel());
        driver.onImage(image);
    }

    private void onImageGone(Image image) {
        driver.onImageGone(image);
        if (!image.isEndOfStream() && !image.isPublicationRevoked() && links.containsKey(image.initialTermId())) {
            onLost(image.initialTermId());
        }
    }

    /** Any thread may call it. */
    void onLost(int peer) {
        lost.add(peer);
    }

    /** Tells the peers that no frame follows, so that they need not keep their logs. */
    void releaseAll() {
        links.values().forEach(AeronLink::release);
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
