package io.tutti.internal.runtime;

import io.tutti.internal.control.ControlMember;
import io.tutti.internal.control.GuestMonitor;
import io.tutti.internal.control.JobListener;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.protocol.Departure;
import io.tutti.internal.runtime.messaging.GuestLinks;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * A rank's connections to other jobs, from the spawn or accept until all that they held is given back. A guest is
 * <i>connected</i> while it shares a {@link GuestTree} with this rank. One that is not keeps its peer number, since
 * groups may still name it and it may connect again. One that is gone and in no communicator is <i>forgotten</i>.
 * Methods need the progress lock, unless they say otherwise.
 */
public final class JobConnections {
    private final Rank rank;
    private final JobListener membership;
    private final GuestLinks links;
    private final Map<String, GuestTree> trees = new HashMap<>();

    /** How many open communicators each guest is in. */
    private final Map<Integer, AtomicInteger> communicators = new ConcurrentHashMap<>();

    private volatile @Nullable GuestMonitor monitor;

    JobConnections(Rank rank, JobListener membership) {
        this.rank = rank;
        this.membership = membership;
        links = rank.messaging().guests();
    }

    /** Returns where the ranks of other jobs reach this one's trees. */
    String open(InetAddress address) throws IOException {
        GuestMonitor opened = new GuestMonitor(
                rank.settings().network(), address, rank.settings().get(Settings.DEADLINE));
        monitor = opened;
        return opened.card();
    }

    /** Takes calls for a new tree, which is yet to be started. */
    GuestTree add(String name, List<Integer> peers, List<ControlAddress> addresses) {
        ControlMember member = Objects.requireNonNull(monitor).add(name, peers.indexOf(rank.number()), peers.size());
        GuestTree tree = new GuestTree(
                member,
                peers,
                addresses,
                rank.peerTable()::isGuest,
                membership,
                guest -> rank.progress().tasks().add(() -> disconnectUnlessInTree(guest)));
        trees.put(name, tree);
        for (int guest : tree.guests) {
            communicators.putIfAbsent(guest, new AtomicInteger());
            links.onConnected(guest);
        }
        return tree;
    }

    /** Drops a tree that this rank has left, or that will not be started. */
    public void remove(String name) {
        GuestTree tree = trees.remove(name);
        if (tree != null) {
            Objects.requireNonNull(monitor).remove(name);
            tree.guests.forEach(this::disconnectUnlessInTree);
        }
    }

    /** Counts a communicator with these ranks in, for a change of 1, or out, for -1. It needs no lock. */
    public void countCommunicator(Members members, int change) {
        if (!communicators.isEmpty()) {
            members.peers()
                    .mapToObj(communicators::get)
                    .filter(Objects::nonNull)
                    .forEach(count -> count.addAndGet(change));
        }
    }

    /** Leaves each tree that has some of these ranks as guests, if no communicator or transfer needs its guests. */
    public void disconnect(Members members) {
        for (GuestTree tree : List.copyOf(trees.values())) {
            if (members.peers().anyMatch(tree.guests::contains) && isUnused(tree)) {
                // Every link is asked, since asking is what sends for its receipt.
                rank.progress()
                        .awaitUninterruptibly(
                                () -> tree.guests.stream()
                                                .filter(guest -> !links.isDrained(guest))
                                                .count()
                                        == 0,
                                Progress.FOREVER);
                leave(tree);
            }
        }
        releaseIdle();
    }

    private boolean isUnused(GuestTree tree) {
        return tree.guests.stream().noneMatch(guest -> isInUse(guest) || links.hasTransfers(guest));
    }

    private boolean isInUse(int guest) {
        return Objects.requireNonNull(communicators.get(guest)).get() > 0;
    }

    /** Its guests are disconnected, unless they are in another tree too. */
    @SuppressWarnings("FutureReturnValueIgnored") // the tree keeps it
    public void leave(GuestTree tree) {
        tree.leave(Departure.DISCONNECTED, false);
        List<Integer> guests = List.copyOf(tree.guests);
        tree.guests.clear();
        guests.forEach(this::disconnectUnlessInTree);
    }

    private void disconnectUnlessInTree(int guest) {
        if (communicators.containsKey(guest)
                && trees.values().stream().noneMatch(tree -> tree.guests.contains(guest))) {
            links.onDisconnected(guest);
        }
    }

    /** Tells the ranks that share a tree with a guest that it is silent, since they may not be watching it. */
    void accuse(int guest, String cause) {
        trees.values().forEach(tree -> tree.accuse(guest, cause));
    }

    /**
     * Gives back the trees that have no guest left and the links that nothing needs, and chooses whom to watch. Call it
     * now and then.
     */
    void releaseIdle() {
        if (rank.messaging().faults().end() != null) {
            return;
        }
        Map.copyOf(trees).forEach((name, tree) -> {
            if (tree.hasLeft()) {
                remove(name);
            } else if (tree.isStarted() && tree.guests.stream().allMatch(this::isGone)) {
                leave(tree);
            }
        });
        for (int guest : communicators.keySet()) {
            links.setWatched(guest, false);
            if (links.releaseIfIdle(guest, isInUse(guest)) && isGone(guest) && !isExpected(guest) && !isInUse(guest)) {
                forget(guest);
            }
        }
        for (GuestTree tree : trees.values()) {
            tree.guestAfter(rank.number(), this::isGone).ifPresent(guest -> links.setWatched(guest, true));
        }
    }

    private boolean isGone(int peer) {
        return rank.messaging().faults().isGone(peer);
    }

    /** Whether a communicator with the guest is about to be made. */
    private boolean isExpected(int guest) {
        return trees.values().stream().anyMatch(tree -> !tree.isStarted() && tree.guests.contains(guest));
    }

    private void forget(int guest) {
        trees.values().forEach(tree -> tree.guests.remove(guest));
        communicators.remove(guest);
        rank.peerTable().forget(guest);
    }

    /** It needs no lock. */
    long droppedMessages() {
        GuestMonitor opened = monitor;
        return opened == null ? 0 : opened.droppedMessages();
    }

    /** Tells the other jobs that this rank has closed. See {@link ControlMember#leave}. */
    CompletableFuture<?> leaveAll(boolean awaitsNews) {
        return CompletableFuture.allOf(
                trees.values().stream().map(tree -> tree.leave("", awaitsNews)).toArray(CompletableFuture<?>[]::new));
    }

    void close() {
        CloseHelper.close(monitor);
    }
}
