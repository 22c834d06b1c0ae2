package io.tutti.internal.runtime;

import io.tutti.internal.control.JobListener;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Turns the news of a tree that spans jobs into news of guests. Ranks of the own job are left to its own verdicts.
 *
 * @param peers the peer at each place in the tree
 */
record GuestEvents(List<Integer> peers, IntPredicate isGuest, JobListener membership) implements JobListener {
    @Override
    public void onLeft(int place) {
        if (isGuest.test(peers.get(place))) {
            membership.onLeft(peers.get(place));
        }
    }

    @Override
    public void onFailed(int place, String cause) {
        if (isGuest.test(peers.get(place))) {
            membership.onFailed(peers.get(place), cause + ", in another job");
        }
    }

    /** No more news will come, so no guest can be counted on. */
    @Override
    public void onJobFailed(String cause) {
        IntStream.range(0, peers.size()).forEach(place -> onFailed(place, "this rank has lost touch with it"));
    }
}
