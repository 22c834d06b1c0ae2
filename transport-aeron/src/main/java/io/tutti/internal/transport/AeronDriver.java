package io.tutti.internal.transport;

import io.aeron.Aeron;
import io.aeron.ChannelUriStringBuilder;
import io.aeron.Subscription;
import io.aeron.exceptions.AeronException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What differs between Aeron's IPC and UDP: who runs the driver, and how a peer is addressed. */
abstract sealed class AeronDriver implements AutoCloseable permits IpcDriverClient, UdpDriver {
    /** An Aeron frame's header, which counts against the MTU. */
    static final int HEADER_LENGTH = 32;

    final int termLength;

    /** Read only by the thread that polls. */
    final RunningClock clock;

    private volatile @Nullable Throwable failure;

    AeronDriver(int termLength, RunningClock clock) {
        this.clock = clock;
        this.termLength = termLength;
    }

    /** A client that reports errors to {@link #check}; Aeron's own handler would exit the JVM. */
    final Aeron.Context clientContext(Path driverDirectory, Duration deadline) {
        return AeronDefaults.client()
                .aeronDirectoryName(driverDirectory.toString())
                .driverTimeoutMs(deadline.toMillis())
                .errorHandler(this::onError)
                .subscriberErrorHandler(this::onError);
    }

    final void onError(Throwable error) {
        boolean isWarning = error instanceof AeronException aeron && aeron.category() == AeronException.Category.WARN;
        if (failure == null && !isWarning) {
            failure = error;
        }
    }

    /** Throws the first error that Aeron has met. */
    final void check() {
        Throwable error = failure;
        if (error != null) {
            throw new LinkException("Aeron has failed", error);
        }
    }

    abstract Aeron client();

    /** The channel on which this rank listens. */
    abstract String inboundChannel();

    /** Where peers reach that subscription. */
    abstract String endpoint(Subscription subscription);

    abstract ChannelUriStringBuilder channelTo(String endpoint);

    /** The longest Aeron frame, header included. */
    abstract int mtu();

    /** Moves what has arrived into the subscription's logs, and returns 0 only if nothing moved. */
    int receive(int limit) {
        return 0;
    }

    /** Notes that a peer's link to this rank has opened. */
    void onImage() {}

    /** Notes that the link to a peer has opened, just before its first frame. */
    void onConnected(int peer) {}

    /** Notes that the publication to a peer has new frames. */
    abstract void onPublished(int peer);

    /** Notes that a publication was full. */
    abstract void onBackPressure();

    /** See {@link Links#maxBlockNs}. */
    abstract long maxBlockNs();

    void flush() {}

    /** Tells the peer at an endpoint that the publication to it ends with what has been published. */
    void endStream(String endpoint) {}

    long retransmits(String endpoint) {
        return 0;
    }

    long strayDatagrams() {
        return 0;
    }

    @Override
    public abstract void close();
}
