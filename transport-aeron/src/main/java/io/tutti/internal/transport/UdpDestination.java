package io.tutti.internal.transport;

import io.aeron.protocol.DataHeaderFlyweight;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where the publication to one UDP peer goes. */
final class UdpDestination implements Destination {
    private final UdpDriver driver;
    private final int peer;
    private @Nullable Route route;
    private @Nullable OutboundStream stream;

    UdpDestination(UdpDriver driver, int peer) {
        this.driver = driver;
        this.peer = peer;
    }

    private Route route() {
        if (route == null) {
            route = Objects.requireNonNull(driver.routes.to(peer));
        }
        return route;
    }

    @Override
    public int termLength() {
        return Math.min(driver.nextTermLength(), route().card.maxTermLength());
    }

    @Override
    public int mtu(int termLength) {
        return Datagrams.batchLength(termLength);
    }

    @Override
    public int maxFragmentLength() {
        return route().frameRoom();
    }

    @Override
    public int batchLength() {
        // A transfer writes one frame more than this, and all of them should leave in one call.
        int room = route().frameRoom();
        return (Datagrams.MAX_BATCH_LENGTH / room - 1) * (room - DataHeaderFlyweight.HEADER_LENGTH);
    }

    @Override
    public void onOpened(int session) {
        stream = Objects.requireNonNull(driver.sender.stream(peer, session));
        driver.onOpened(stream);
    }

    @Override
    public void onPublished() {
        driver.sender.addUnsent(Objects.requireNonNull(stream));
    }

    @Override
    public boolean endStream(long position) {
        OutboundStream ending = Objects.requireNonNull(stream);
        ending.sendPublished(System.nanoTime());
        ending.sendEndOfStream();
        stream = null;
        return ending.sentPosition() >= position;
    }

    @Override
    public void onPeerGone() {
        driver.receiver.revokeAllFrom(peer);
    }

    @Override
    public boolean awaitsAnswer() {
        return stream != null && !stream.isConfirmed();
    }

    @Override
    public String diagnosis() {
        return route == null || route.hasAnswered ? "" : driver.describeSilence(route);
    }

    @Override
    public long retransmits() {
        return route == null ? 0 : route.retransmits;
    }
}
