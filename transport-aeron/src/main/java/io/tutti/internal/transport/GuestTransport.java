package io.tutti.internal.transport;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.agrona.IoUtil;
import org.agrona.collections.Int2IntHashMap;

/** UDP links to the ranks of other jobs. Peer numbers mean nothing there, so each rank goes by a session number. */
final class GuestTransport implements FrameHandler, AutoCloseable {
    final AeronTransport udp;

    private final FrameHandler handler;
    private final Path directory;
    private final Int2IntHashMap peersBySession = new Int2IntHashMap(-1);

    GuestTransport(
            LinkPlan job,
            int session,
            InetAddress address,
            SharedMemory memory,
            LinkSelector selector,
            FrameHandler handler)
            throws IOException {
        this.handler = handler;
        directory = Files.createTempDirectory(job.directory(), "tutti-guests");
        LinkPlan plan = new LinkPlan(
                session,
                job.kinds(),
                directory,
                address,
                job.ranksOnHost(),
                job.deadline(),
                job.ports(),
                job.isEncrypted());
        try {
            udp = new AeronTransport(plan, new UdpDriver(plan, memory, MemoryBudget.FOR_GUESTS, selector, this), this);
        } catch (IOException | RuntimeException e) {
            IoUtil.delete(directory.toFile(), true);
            throw e;
        }
    }

    Link connect(int peer, int session, String card) {
        peersBySession.put(session, peer);
        return udp.connect(session, card);
    }

    void forget(int session) {
        peersBySession.remove(session);
        udp.forget(session);
    }

    @Override
    public void onFrame(int session, long address, int length) {
        handler.onFrame(peersBySession.get(session), address, length);
    }

    @Override
    public void onLinkLost(int session, String cause) {
        handler.onLinkLost(peersBySession.get(session), cause);
    }

    @Override
    public void onLinkSilent(int session, String diagnosis) {
        handler.onLinkSilent(peersBySession.get(session), diagnosis);
    }

    @Override
    public void close() {
        // Guests may outlive this rank by far.
        try (udp) {
            udp.releaseAll();
        } finally {
            IoUtil.delete(directory.toFile(), true);
        }
    }
}
