package mpi;

import io.tutti.Similarity;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. */
public final class Group implements Freeable {
    private io.tutti.@Nullable Group members;

    /** Whether freeing twice is harmless, as in MPJ Express. */
    private final boolean isLenient;

    Group(io.tutti.@Nullable Group members, boolean isLenient) {
        this.members = members;
        this.isLenient = isLenient;
    }

    static io.tutti.Group membersOf(@Nullable Group group) {
        if (MPI.GROUP_EMPTY.equals(group)) {
            return Job.mpi().self().group().include();
        }
        if (group == null || group.members == null) {
            throw new MpiException(ErrorClass.GROUP, "the group is null or freed");
        }
        return group.members;
    }

    private static Group derive(Group from, UnaryOperator<io.tutti.Group> how) {
        return Job.call(() -> new Group(how.apply(membersOf(from)), from.isLenient));
    }

    static int codeOf(Similarity similarity) {
        return switch (similarity) {
            case IDENTICAL -> MPI.IDENT;
            case CONGRUENT -> MPI.CONGRUENT;
            case SIMILAR -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
        };
    }

    private static io.tutti.Group.Range[] rangesOf(int[][] ranges) {
        return Stream.of(Arguments.present(ranges, ErrorClass.ARG, "array of ranges"))
                .map(range -> Arguments.first(3, range, "numbers of a range"))
                .map(range -> new io.tutti.Group.Range(range[0], range[1], range[2]))
                .toArray(io.tutti.Group.Range[]::new);
    }

    /** Returns the number of processes. */
    public int getSize() {
        return Job.call(() -> membersOf(this)).size();
    }

    /** Same as {@link #getSize}. */
    public int Size() {
        return getSize();
    }

    /** Returns this process's rank, or {@link MPI#UNDEFINED}. */
    public int getRank() {
        return Job.call(() -> membersOf(this)).rank();
    }

    /** Same as {@link #getRank}. */
    public int Rank() {
        return getRank();
    }

    /** Returns the ranks in the second group of processes of the first, or {@link MPI#UNDEFINED}. */
    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) {
        return Job.call(() -> membersOf(group1).translate(ranks1, membersOf(group2)));
    }

    /** Same as {@link #translateRanks}. */
    public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2) {
        return translateRanks(group1, ranks1, group2);
    }

    /** Returns {@link MPI#IDENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int compare(Group group1, Group group2) {
        return codeOf(Job.call(() -> membersOf(group1).compare(membersOf(group2))));
    }

    /** Same as {@link #compare}. */
    public static int Compare(Group group1, Group group2) {
        return compare(group1, group2);
    }

    /** Returns the first group's processes, and then the second's others. */
    public static Group union(Group group1, Group group2) {
        return derive(group1, first -> first.union(membersOf(group2)));
    }

    /** Same as {@link #union}. */
    public static Group Union(Group group1, Group group2) {
        return union(group1, group2);
    }

    /** Returns the first group's processes that the second has too. */
    public static Group intersection(Group group1, Group group2) {
        return derive(group1, first -> first.intersection(membersOf(group2)));
    }

    /** Same as {@link #intersection}. */
    public static Group Intersection(Group group1, Group group2) {
        return intersection(group1, group2);
    }

    /** Returns the first group's processes that the second lacks. */
    public static Group difference(Group group1, Group group2) {
        return derive(group1, first -> first.difference(membersOf(group2)));
    }

    /** Same as {@link #difference}. */
    public static Group Difference(Group group1, Group group2) {
        return difference(group1, group2);
    }

    /** Returns the processes with these ranks, in this order. */
    public Group incl(int[] ranks) {
        return derive(this, all -> all.include(ranks));
    }

    /** Same as {@link #incl}. */
    public Group Incl(int[] ranks) {
        return incl(ranks);
    }

    /** Returns the processes with other ranks. */
    public Group excl(int[] ranks) {
        return derive(this, all -> all.exclude(ranks));
    }

    /** Same as {@link #excl}. */
    public Group Excl(int[] ranks) {
        return excl(ranks);
    }

    /** Returns the processes in ranges, each a first rank, a last rank and a stride. */
    public Group rangeIncl(int[][] ranges) {
        return derive(this, all -> all.includeRanges(rangesOf(ranges)));
    }

    /** Same as {@link #rangeIncl}. */
    public Group Range_incl(int[][] ranges) {
        return rangeIncl(ranges);
    }

    /** Returns the processes outside such ranges. */
    public Group rangeExcl(int[][] ranges) {
        return derive(this, all -> all.excludeRanges(rangesOf(ranges)));
    }

    /** Same as {@link #rangeExcl}. */
    public Group Range_excl(int[][] ranges) {
        return rangeExcl(ranges);
    }

    @Override
    public void free() {
        if (!isLenient) {
            Job.run(() -> membersOf(this));
        }
        members = null;
    }

    /** Returns whether this is {@link MPI#GROUP_NULL} or freed. */
    public boolean isNull() {
        return members == null && !equals(MPI.GROUP_EMPTY);
    }
}
