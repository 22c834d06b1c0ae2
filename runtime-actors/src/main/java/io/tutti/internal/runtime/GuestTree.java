package io.tutti.internal.runtime;

import io.tutti.internal.control.ControlMember;
import io.tutti.internal.control.JobListener;
import java.util.List;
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
final class GuestTree implements JobListener {
    /** The guests that have not disconnected from this tree. */
    final Set<Integer> guests = ConcurrentHashMap.newKeySet();

    private final ControlMember member;
    private final List<Integer> peers;
    private final JobListener membership;
    private final IntConsumer onDisconnected;
    private @Nullable CompletableFuture<?> leave;

    /** Takes the peer at each place in the tree. */
    GuestTree(
            ControlMember member,
            List<Integer> peers,
            IntPredicate isGuest,
            JobListener membership,
            IntConsumer onDisconnected) {
        this.member = member;
        this.peers = peers;
        this.membership = membership;
        this.onDisconnected = onDisconnected;
        peers.stream().filter(isGuest::test).forEach(guests::add);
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
        IntStream.range(0, peers.size()).forEach(place -> onFailed(place, "this rank has lost touch with it"));
    }
}
