package io.tutti.internal.transport;

import io.aeron.Aeron;
import io.aeron.ChannelUriStringBuilder;
import io.aeron.Subscription;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Aeron IPC, as a client of the node's {@link IpcDriver}. */
final class IpcMedium extends Medium {
    private static final int MAX_MTU = 32 * 1024;

    private final Aeron client;

    IpcMedium(LinkPlan plan, int termLength) {
        super(termLength);
        Path directory = IpcDriver.directoryIn(plan.directory());
        if (!Files.isDirectory(directory)) {
            throw new LinkException("the ipc transport needs the node's driver, and none runs in " + directory);
        }
        // The client judges the driver's heartbeat by this clock, and a job that was suspended as a whole must go on.
        RunningClock running = new RunningClock();
        long epochNs = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()) - running.nanoTime();
        client = Aeron.connect(clientContext(directory, plan.deadline())
                .nanoClock(running)
                .epochClock(() -> TimeUnit.NANOSECONDS.toMillis(epochNs + running.nanoTime()))
                .threadFactory(Daemons.named("tutti-ipc")));
    }

    @Override
    Aeron client() {
        return client;
    }

    @Override
    String inboundChannel() {
        return "aeron:ipc";
    }

    @Override
    String endpoint(Subscription subscription) {
        return "";
    }

    @Override
    ChannelUriStringBuilder channelTo(String endpoint) {
        return new ChannelUriStringBuilder().media("ipc");
    }

    @Override
    int mtu() {
        return Math.min(MAX_MTU, termLength / 8);
    }

    @Override
    public void close() {
        client.close();
    }
}
