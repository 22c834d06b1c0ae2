package io.tutti.internal.runtime;

import io.tutti.internal.control.ControlMember;
import io.tutti.internal.control.JobListener;
import io.tutti.internal.control.net.ControlAddress;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The control tree of the ranks on both sides of one spawn, or of one accept and its connect. It turns the tree's news
 * into news of guests. Ranks of the own job are left to its own verdicts.
 */
public final class GuestTree implements JobListener {
    /** The guests that have not disconnected from this tree. */
    final Set<Integer> guests = ConcurrentHashMap.newKeySet();

    private final ControlMember member;
    private final List<Integer> peers;
    private final List<ControlAddress> addresses;
    private final JobListener membership;
    private final IntConsumer onDisconnected;
    private @Nullable CompletableFuture<?> leave;
    private volatile boolean isStarted;
    private volatile @Nullable String expulsion;

    /** Takes the peer and the address at each place in the tree. */
    GuestTree(
            ControlMember member,
            List<Integer> peers,
            List<ControlAddress> addresses,
            IntPredicate isGuest,
            JobListener membership,
            IntConsumer onDisconnected) {
        this.member = member;
        this.peers = peers;
        this.addresses = addresses;
        this.membership = membership;
        this.onDisconnected = onDisconnected;
        peers.stream().filter(isGuest::test).forEach(guests::add);
    }

    /**
     * Call it once all ranks have added the tree. Until then its news is held back: ranks that drop a tree hang up on
     * each other, and have not failed. It needs no lock.
     */
    public void start() {
        isStarted = true;
        member.listen(this);
        member.start(addresses::get);
    }

    boolean isStarted() {
        return isStarted;
    }

    /** Why the others go on without this rank, if they do. It needs no lock. */
    public Optional<String> expulsion() {
        return Optional.ofNullable(expulsion);
    }

    /** The next rank after this one that is left, if that is a guest. Watching it gives each job's first a watcher. */
    OptionalInt guestAfter(int self, IntPredicate isGone) {
        int place = peers.indexOf(self);
        return IntStream.range(1, peers.size())
                .map(distance -> peers.get((place + distance) % peers.size()))
                .filter(isGone.negate())
                .limit(1)
                .filter(guests::contains)
                .findFirst();
    }

    void accuse(int guest, String cause) {
        if (isStarted && guests.contains(guest)) {
            member.accuse(peers.indexOf(guest), cause);
        }
    }

    /** See {@link ControlMember#leave}. Only the first call counts. */
    CompletableFuture<?> leave(String report, boolean awaitsNews) {
        if (leave == null) {
            leave = member.leave(report, awaitsNews);
        }
        return leave;
    }

    boolean hasLeft() {
        return leave != null && leave.isDone();
    }

    @Override
    public void onLeft(int place) {
        if (guests.contains(peers.get(place))) {
            membership.onLeft(peers.get(place));
        }
    }

    @Override
    public void onDisconnected(int place) {
        if (guests.remove(peers.get(place))) {
            onDisconnected.accept(peers.get(place));
        }
    }

    @Override
    public void onFailed(int place, String cause) {
        if (guests.contains(peers.get(place))) {
            membership.onFailed(peers.get(place), cause + ", in another job");
        }
    }

    /** No more news will come, so no guest can be counted on. */
    @Override
    public void onJobFailed(String cause) {
        if (!guests.isEmpty()) {
            expulsion = cause;
        }
        IntStream.range(0, peers.size()).forEach(place -> onFailed(place, "this rank has lost touch with it"));
    }
}
