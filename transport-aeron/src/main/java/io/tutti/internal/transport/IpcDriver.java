package io.tutti.internal.transport;

import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import java.nio.file.Path;
import org.agrona.concurrent.BackoffIdleStrategy;

/** The Aeron driver that the ranks of one node share for their IPC links. It must outlive them all. */
public final class IpcDriver implements AutoCloseable {
    private static final long MAX_PARK_NS = 200_000;

    private final MediaDriver driver;

    private IpcDriver(MediaDriver driver) {
        this.driver = driver;
    }

    public static IpcDriver start(Path nodeDirectory, int ranksOnNode) {
        // The driver raises each sender's limit, so a long sleep would throttle bulk transfers.
        return new IpcDriver(MediaDriver.launch(Drivers.context(directoryIn(nodeDirectory), ranksOnNode * ranksOnNode)
                .threadingMode(ThreadingMode.SHARED)
                .sharedThreadFactory(Daemons.named("tutti-ipc-driver"))
                .sharedIdleStrategy(new BackoffIdleStrategy(0, 4, 1000, MAX_PARK_NS))));
    }

    static Path directoryIn(Path nodeDirectory) {
        return nodeDirectory.resolve("aeron-ipc");
    }

    @Override
    public void close() {
        driver.close();
    }
}
