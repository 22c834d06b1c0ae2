package io.tutti.internal.transport;

import io.aeron.Aeron;
import io.aeron.ChannelUriStringBuilder;
import io.aeron.Image;
import io.aeron.Subscription;
import io.aeron.exceptions.AeronException;
import io.aeron.logbuffer.FragmentHandler;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What differs between Aeron's IPC and UDP: who runs the driver, and how a peer is addressed. */
abstract sealed class AeronDriver implements AutoCloseable permits IpcDriverClient, UdpDriver {
    interface FragmentListener {
        /** Takes a fragment of one of {@link AeronLink}'s kinds. */
        void onFragment(int peer, long kind, long address, int length);
    }

    /** Read only by the thread that polls. */
    final RunningClock clock;

    final DriverFiles files;

    /** Takes all that arrives. */
    FragmentListener fragments = (peer, kind, address, length) -> {};

    /** The same for what is read from a log. */
    final FragmentHandler loggedFragments = (buffer, offset, length, header) -> fragments.onFragment(
            header.initialTermId(),
            header.reservedValue() & Datagrams.KIND_MASK,
            buffer.addressOffset() + offset,
            length);

    private volatile @Nullable Throwable failure;

    AeronDriver(RunningClock clock, DriverFiles files) {
        this.clock = clock;
        this.files = files;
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
            throw error instanceof LinkException own ? own : new LinkException("Aeron has failed", error);
        }
    }

    abstract Aeron client();

    /** The channel of the subscription and of all publications. */
    abstract ChannelUriStringBuilder channel();

    /** What a peer needs in order to reach this rank. */
    abstract String card();

    abstract Destination connect(int peer, String card);

    /** Undoes {@link #connect}, for a peer whose link is closed. */
    void forget(int peer) {}

    /** Hands over what has arrived, and returns 0 only if nothing moved. */
    abstract int poll(Subscription subscription, int limit);

    /** Notes that a peer's link to this rank has opened. */
    abstract void onImage(Image image);

    void onImageGone(Image image) {}

    /** Notes that a publication was full. */
    abstract void onBackPressure();

    /** See {@link Links#maxBlockNs}. */
    abstract long maxBlockNs();

    void flush() {}

    long strayDatagrams() {
        return 0;
    }

    @Override
    public abstract void close();
}
