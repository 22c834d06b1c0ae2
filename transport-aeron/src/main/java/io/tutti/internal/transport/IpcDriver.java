package io.tutti.internal.transport;

import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import java.io.IOException;
import java.nio.file.Path;
import org.agrona.CloseHelper;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;

/** The Aeron driver that the ranks of one node share for their IPC links. It must outlive them all. */
public final class IpcDriver implements AutoCloseable {
    /** The driver's slot in its {@linkplain #doorbellIn doorbell}, which is the only one. */
    static final int SLOT = 0;

    private final Idling idling;
    private final MediaDriver driver;

    private IpcDriver(Idling idling, MediaDriver driver) {
        this.idling = idling;
        this.driver = driver;
    }

    public static IpcDriver start(Path nodeDirectory, int ranksOnNode) {
        Idling idling = null;
        try {
            idling = new Idling(doorbellIn(nodeDirectory));
            return new IpcDriver(
                    idling,
                    MediaDriver.launch(DriverSettings.context(directoryIn(nodeDirectory), ranksOnNode * ranksOnNode)
                            .threadingMode(ThreadingMode.SHARED)
                            .sharedThreadFactory(Daemons.named("tutti-ipc-driver"))
                            .sharedIdleStrategy(idling)));
        } catch (IOException e) {
            throw new LinkException("cannot open the driver's doorbell in " + nodeDirectory, e);
        } catch (RuntimeException e) {
            CloseHelper.close(idling);
            throw e;
        }
    }

    static Path directoryIn(Path nodeDirectory) {
        return nodeDirectory.resolve("aeron-ipc");
    }

    static Doorbells doorbellIn(Path nodeDirectory) throws IOException {
        return new Doorbells(nodeDirectory.resolve("doorbell-ipc"), 1);
    }

    @Override
    public void close() {
        CloseHelper.closeAll(driver, idling);
    }

    /**
     * The driver raises each sender's limit as its reader advances, and nothing announces that. So it polls while
     * there is traffic, and otherwise blocks until a rank rings that has a command or a full link.
     */
    private static final class Idling implements IdleStrategy, AutoCloseable {
        private static final long MAX_PARK_NS = 200_000;
        private static final long ACTIVE_NS = 10_000_000;
        private static final long TIMERS_NS = 190_000_000;

        private final IdleStrategy backoff = new BackoffIdleStrategy(0, 4, 1000, MAX_PARK_NS);
        private final LinkSelector selector = new LinkSelector();
        private final Doorbells doorbell;
        private long lastWorkNs = System.nanoTime();

        Idling(Doorbells doorbell) throws IOException {
            this.doorbell = doorbell;
            doorbell.listen(SLOT, selector);
        }

        @Override
        public void idle(int workCount) {
            long nowNs = System.nanoTime();
            if (nowNs - lastWorkNs < ACTIVE_NS) {
                lastWorkNs = workCount > 0 ? nowNs : lastWorkNs;
                backoff.idle(workCount);
            } else if (workCount == 0) {
                doorbell.arm(false);
                selector.block(doorbell.hasLostRing() ? LinkSelector.TICK_NS : TIMERS_NS);
                lastWorkNs = doorbell.disarm() ? System.nanoTime() : lastWorkNs;
            }
        }

        @Override
        public void idle() {
            idle(0);
        }

        @Override
        public void reset() {
            backoff.reset();
        }

        @Override
        public void close() {
            CloseHelper.closeAll(selector, doorbell);
        }
    }
}
