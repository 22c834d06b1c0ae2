package io.tutti.internal.api;

import io.tutti.error.MpiException;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.messaging.PeerFailure;

/** Names ranks in errors by their numbers in a communicator, and adds those in the job where they differ. */
final class RankNames {
    private final Rank rank;
    private final Members members;
    private final Members addressees;

    RankNames(CommunicatorState context) {
        rank = context.instance.rank;
        members = context.members;
        addressees = context.addressees;
    }

    /** Such as {@code "receive on rank 0: rank 1 (rank 3 of the job) has closed"}. */
    String describe(String call, MpiException failure) {
        String message = failure instanceof PeerFailure other && members.rankOf(other.culprit()) != other.culprit()
                ? other.messageNaming(nameOf(other.culprit()))
                : failure.getMessage();
        return call + " on " + nameOf(rank.number()) + ": " + message;
    }

    private String nameOf(int peer) {
        int local = members.rankOf(peer);
        int remote = addressees.rankOf(peer);
        boolean isOfJob = peer < rank.placement().size();
        String inJob = isOfJob ? "rank " + peer + " of the job" : "a rank of another job";
        if (local == Members.ABSENT && remote == Members.ABSENT) {
            return inJob;
        }
        String name = local == Members.ABSENT ? "remote rank " + remote : "rank " + local;
        return local == peer || !isOfJob ? name : name + " (" + inJob + ")";
    }
}
