package io.tutti.internal.transport;

import io.aeron.Aeron;
import io.aeron.ChannelUriStringBuilder;
import io.aeron.Image;
import io.aeron.Subscription;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.agrona.CloseHelper;
import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.SleepingIdleStrategy;
import org.jspecify.annotations.Nullable;

/** Aeron IPC, as a client of the node's {@link IpcDriver}. */
final class IpcDriverClient extends AeronDriver {
    private static final int MAX_MTU = 32 * 1024;

    private static final long REPLY_POLL_NS = 100_000;

    /** The client's own thread sleeps so long, unless a peer has announced a link. */
    private static final long CONDUCTOR_SLEEP_NS = 190_000_000;

    private final int termLength;
    private final Doorbells ranks;
    private final Doorbells driver;
    private final LinkSelector selector;
    private final Aeron client;
    private @Nullable Thread conductor;
    private int announcedLinks;
    private boolean wasRefused;

    /** A poll that took frames may have left others in the logs, for which no doorbell will ring. */
    private boolean mayHaveFrames;

    IpcDriverClient(LinkPlan plan, SharedMemory memory, int termLength, Doorbells ranks, LinkSelector selector)
            throws IOException {
        super(new RunningClock(0), new DriverFiles(memory, IpcDriver.directoryIn(plan.directory())));
        this.termLength = termLength;
        this.ranks = ranks;
        this.selector = selector;
        Path directory = IpcDriver.directoryIn(plan.directory());
        if (!Files.isDirectory(directory)) {
            throw new LinkException("the ipc transport needs the node's driver, and none runs in " + directory);
        }
        // The client judges the driver's heartbeat by this clock, and a job that was suspended as a whole must go on.
        RunningClock running = new RunningClock(0);
        long epochNs = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()) - running.nanoTime();
        driver = IpcDriver.doorbellIn(plan.directory());
        try {
            client = Aeron.connect(clientContext(directory, plan.deadline())
                    .nanoClock(running)
                    .epochClock(() -> TimeUnit.NANOSECONDS.toMillis(epochNs + running.nanoTime()))
                    .idleStrategy(new SleepingIdleStrategy(CONDUCTOR_SLEEP_NS))
                    .awaitingIdleStrategy(new AwaitingDriver())
                    .threadFactory(
                            task -> conductor = Daemons.named("tutti-ipc").newThread(task)));
        } catch (RuntimeException e) {
            driver.close();
            throw e;
        }
    }

    @Override
    Aeron client() {
        return client;
    }

    @Override
    ChannelUriStringBuilder channel() {
        return new ChannelUriStringBuilder().media("ipc");
    }

    @Override
    String card() {
        return "ipc";
    }

    @Override
    Destination connect(int peer, String card) {
        return new Destination() {
            @Override
            public int termLength() {
                return termLength;
            }

            @Override
            public int mtu(int ofTerm) {
                return Math.min(MAX_MTU, ofTerm / 8);
            }

            @Override
            public void onConnected() {
                ranks.announceLink(peer);
            }

            @Override
            public void onPublished() {
                ranks.ring(peer);
            }
        };
    }

    @Override
    int poll(Subscription subscription, int limit) {
        wasRefused = false;
        if (announcedLinks != ranks.announcedLinks()) {
            announcedLinks = ranks.announcedLinks();
            LockSupport.unpark(conductor);
        }
        int frames = subscription.poll(loggedFragments, limit * subscription.imageCount());
        mayHaveFrames = frames > 0;
        return frames;
    }

    @Override
    void onImage(Image image) {
        selector.wake();
    }

    @Override
    void onBackPressure() {
        wasRefused = true;
        driver.ring(IpcDriver.SLOT);
    }

    /** It is the driver that makes room, and it cannot tell for whom. */
    @Override
    long maxBlockNs() {
        if (mayHaveFrames) {
            return 0;
        }
        return wasRefused ? LinkSelector.TICK_NS : Long.MAX_VALUE;
    }

    @Override
    public void close() {
        CloseHelper.closeAll(client, driver);
    }

    /** Keeps the driver awake while the client waits for its reply to a command. */
    private final class AwaitingDriver implements IdleStrategy {
        @Override
        public void idle(int workCount) {
            if (workCount == 0) {
                idle();
            }
        }

        @Override
        public void idle() {
            driver.ring(IpcDriver.SLOT);
            LockSupport.parkNanos(REPLY_POLL_NS);
        }

        @Override
        public void reset() {}
    }
}
