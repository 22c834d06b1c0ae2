package io.tutti.internal.api;

import io.tutti.Mpi;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.protocol.CollectiveSettings;
import io.tutti.internal.control.group.Announcement;
import io.tutti.internal.control.group.DirectoryClient;
import io.tutti.internal.control.group.GroupAddress;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.PortListener;
import io.tutti.internal.control.protocol.JoinRequest;
import io.tutti.internal.runtime.PeerTable;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.transport.LinkException;
import java.io.IOException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.agrona.CloseHelper;

/** A newcomer's way into an elastic group. It opens a port, names that at the group's address, and waits for a call. */
public final class GroupEntry {
    private static final long PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private final ControlAddress address;
    private final Duration patience;
    private final Duration timeout;
    private final long startNs = System.nanoTime();

    /**
     * @param patience see {@link Announcement.Newcomer}
     * @param timeout for all attempts together
     */
    public GroupEntry(ControlAddress address, Duration patience, Duration timeout) {
        this.address = address;
        this.patience = patience;
        this.timeout = timeout;
    }

    /**
     * Makes a job of one rank a member. Returns nothing if the group called but could not take it in, as when a member
     * failed just then. The group has written that rank off, so the next attempt needs a new one.
     */
    public Optional<GroupMembership> attempt(MpiInstance instance) throws IOException {
        Settings settings = instance.rank.settings();
        PeerTable peerTable = instance.rank.peerTable();
        peerTable.chooseAddress(lookUp().ownAddress(settings.network()));
        // The slow part, which the group should not have to wait for.
        try {
            peerTable.card();
        } catch (LinkException e) {
            throw new IOException(e.getMessage(), e);
        }
        String terms = termsOf(settings);
        long identity = peerTable.identityOf(0);
        String portSecret = Announcement.Newcomer.portSecret(address.secret(), identity);
        try (PortListener port = new PortListener(settings.network(), peerTable.address(), portSecret)) {
            DirectoryClient directory = new DirectoryClient(
                    address,
                    settings.get(Settings.ENCRYPTION),
                    settings.get(Settings.DEADLINE),
                    new Announcement.Newcomer(terms, identity, port.endpoint(), patience));
            Optional<GroupMembership> membership = Optional.empty();
            try {
                membership = await(instance, port, directory, terms);
                return membership;
            } finally {
                CloseHelper.close(membership.isPresent() ? null : directory);
            }
        }
    }

    /** What all members must have alike, in words. */
    public static String termsOf(Settings settings) {
        return "%s with encryption %s, and %s"
                .formatted(
                        Mpi.libraryVersion(),
                        settings.get(Settings.ENCRYPTION) ? "on" : "off",
                        CollectiveSettings.of(settings).digest());
    }

    private Optional<GroupMembership> await(
            MpiInstance instance, PortListener port, DirectoryClient directory, String terms) throws IOException {
        CompletableFuture<Optional<String>> end = directory.answer().copy();
        Optional<PortListener.LeaderChannel> call;
        try {
            call = port.accept(
                    instance.rank.settings().get(Settings.JOIN_DEADLINE),
                    instance.rank.peerTable()::countDropped,
                    end.completeOnTimeout(Optional.empty(), leftNs(), TimeUnit.NANOSECONDS));
        } finally {
            // Frees the timer.
            end.cancel(false);
        }
        if (call.isPresent()) {
            return accept(instance, call.get(), directory, terms);
        }
        if (!directory.answer().isDone()) {
            throw late(directory.obstacle());
        }
        Optional<String> refusal = directory.answer().join();
        if (refusal.isPresent()) {
            throw new IOException(refusal.get());
        }
        return Optional.of(new GroupMembership(directory, terms, instance.self().privateDuplicate(), null, 0));
    }

    private Optional<GroupMembership> accept(
            MpiInstance instance, PortListener.LeaderChannel call, DirectoryClient directory, String terms)
            throws IOException {
        CommunicatorState self = instance.self().privateDuplicate();
        try (call;
                ConnectAccept steps = new ConnectAccept(self, 0, ErrorClass.PORT)) {
            steps.prepare(() -> Optional.of(call));
            // The group says this only once its members have agreed.
            long updates = Long.parseLong(steps.swapAtRoot(List.of()).get(0));
            CommunicatorState all = GroupMembership.merge(steps, self, true);
            return Optional.of(new GroupMembership(directory, terms, all, steps.tree(), updates));
        } catch (IOException | MpiException e) {
            pauseOrGiveUp("the group could not take this process in: " + e.getMessage());
            return Optional.empty();
        } finally {
            self.close();
        }
    }

    /** A host that is starting may get its name late. */
    private GroupAddress lookUp() throws IOException {
        while (true) {
            try {
                return GroupAddress.lookUp(address);
            } catch (UnknownHostException e) {
                pauseOrGiveUp("its host is unknown: " + e.getMessage());
            }
        }
    }

    private void pauseOrGiveUp(String obstacle) throws IOException {
        LockSupport.parkNanos(PAUSE_NS);
        if (Thread.currentThread().isInterrupted()) {
            throw new IOException("the thread was interrupted");
        }
        if (leftNs() <= 0) {
            throw late(obstacle);
        }
    }

    private long leftNs() {
        return timeout.toNanos() - (System.nanoTime() - startNs);
    }

    private IOException late(String obstacle) {
        return new IOException("it did not get in " + JoinRequest.within(timeout) + ": " + obstacle);
    }
}
