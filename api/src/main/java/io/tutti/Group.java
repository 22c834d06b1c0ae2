package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.MpiInstance;
import io.tutti.internal.runtime.messaging.Members;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. A process's place in it is its rank. Immutable, and needs no freeing. */
public final class Group {
    /** The rank of a process that is not in a group. */
    public static final int UNDEFINED = Members.ABSENT;

    /**
     * Evenly spaced ranks.
     *
     * @param first the rank to start at
     * @param last the furthest that it may reach, inclusive
     * @param stride the step from one to the next, which may be negative
     */
    public record Range(int first, int last, int stride) {
        /** Checks that the steps lead toward {@code last}. */
        public Range {
            if (stride == 0 || ((long) last - first) * stride < 0) {
                throw new MpiException(
                        ErrorClass.ARG, "a stride of %d does not lead from %d to %d".formatted(stride, first, last));
            }
        }

        private IntStream ranks() {
            return IntStream.iterate(first, rank -> rank + stride).limit(((long) last - first) / stride + 1);
        }
    }

    final MpiInstance instance;
    final Members members;

    Group(MpiInstance instance, Members members) {
        this.instance = instance;
        this.members = members;
    }

    /** Returns the number of processes. */
    public int size() {
        return members.size();
    }

    /** Returns this process's rank, or {@link #UNDEFINED}. */
    public int rank() {
        return members.rankOf(instance.rank().number());
    }

    /** Returns the processes with these distinct ranks, in this order. With none, it is the empty group. */
    public Group include(int... ranks) {
        BitSet seen = new BitSet();
        for (int rank : Arguments.present(ranks, "array of ranks")) {
            if (seen.get(checked(rank))) {
                throw new MpiException(ErrorClass.RANK, "rank " + rank + " is named twice");
            }
            seen.set(rank);
        }
        return of(IntStream.of(ranks).map(members::peerAt));
    }

    /** Returns the processes other than those with these distinct ranks. */
    public Group exclude(int... ranks) {
        return difference(include(ranks));
    }

    /** Like {@link #include}, for the ranks in some ranges. */
    public Group includeRanges(Range... ranges) {
        return include(Stream.of(Arguments.present(ranges, "array of ranges"))
                .flatMapToInt(range -> Arguments.present(range, "range").ranks().map(this::checked))
                .toArray());
    }

    /** Like {@link #exclude}, for the ranks in some ranges. */
    public Group excludeRanges(Range... ranges) {
        return difference(includeRanges(ranges));
    }

    /** Returns this group's processes, followed by those that only the other has. */
    public Group union(Group other) {
        return of(IntStream.concat(members.peers(), membersOf(instance, other).peers())
                .distinct());
    }

    /** Returns the processes of this group that the other has too. */
    public Group intersection(Group other) {
        return difference(difference(other));
    }

    /** Returns the processes of this group that the other lacks. */
    public Group difference(Group other) {
        Members others = membersOf(instance, other);
        return of(members.peers().filter(peer -> others.rankOf(peer) == UNDEFINED));
    }

    /** Returns the rank in {@code other} of a process here, or {@link #UNDEFINED}. {@code PROC_NULL} stays itself. */
    public int translate(int rank, Group other) {
        Members others = membersOf(instance, other);
        return rank == PointToPoint.PROC_NULL ? rank : others.rankOf(members.peerAt(checked(rank)));
    }

    /** Translates several ranks. */
    public int[] translate(int[] ranks, Group other) {
        return IntStream.of(Arguments.present(ranks, "array of ranks"))
                .map(rank -> translate(rank, other))
                .toArray();
    }

    /** Returns {@code IDENTICAL}, {@code SIMILAR} or {@code UNEQUAL}. */
    public Similarity compare(Group other) {
        if (difference(other).size() > 0 || size() != other.size()) {
            return Similarity.UNEQUAL;
        }
        return equals(other) ? Similarity.IDENTICAL : Similarity.SIMILAR;
    }

    /** The members of a group that a user passed to a call of {@code instance}. */
    static Members membersOf(MpiInstance instance, Group group) {
        if (Arguments.present(group, "group", ErrorClass.GROUP).instance != instance) {
            throw new MpiException(ErrorClass.GROUP, group + " belongs to another Mpi");
        }
        return group.members;
    }

    private int checked(int rank) {
        return Arguments.rank(rank, size(), "rank", ErrorClass.RANK);
    }

    private Group of(IntStream peers) {
        return new Group(instance, new Members(peers.toArray()));
    }

    private List<Integer> peers() {
        return members.peers().boxed().toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Group group && instance == group.instance && peers().equals(group.peers());
    }

    @Override
    public int hashCode() {
        return peers().hashCode();
    }

    /** Lists the processes by their ranks in the job. */
    @Override
    public String toString() {
        return "group " + peers();
    }
}
