package io.tutti.internal.collectives.selection;

import io.tutti.internal.collectives.schedule.Collective;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ways to split a call into steps within and between nodes. Most have an MPICH letter as an alias. */
@SuppressWarnings("ImmutableEnumChecker") // The list of needs is unmodifiable.
enum Composition implements RuleTarget {
    FLAT(null, "flat", ""),
    BARRIER_TWO_LEVEL(Collective.BARRIER, "two_level", "alpha", Precondition.PARENT),
    BCAST_VIA_LEADER(Collective.BCAST, "via_leader", "alpha", Precondition.PARENT),
    BCAST_ROOT_NODE_FIRST(Collective.BCAST, "root_node_first", "beta", Precondition.PARENT),
    REDUCE_VIA_RANK_ZERO(Collective.REDUCE, "via_rank_zero", "alpha", Precondition.PARENT, Precondition.COMMUTATIVE),
    REDUCE_ROOT_NODE_LAST(Collective.REDUCE, "root_node_last", "beta", Precondition.PARENT, Precondition.COMMUTATIVE),
    ALLREDUCE_TWO_LEVEL(Collective.ALLREDUCE, "two_level", "alpha", Precondition.PARENT, Precondition.COMMUTATIVE),
    ALLREDUCE_SHARED_MEMORY(Collective.ALLREDUCE, "shared_memory", "gamma", Precondition.PARENT, Precondition.ONE_NODE),
    SCAN_TWO_LEVEL(Collective.SCAN, "two_level", "alpha", Precondition.NODE_CONSECUTIVE),
    ALLGATHER_TWO_LEVEL(Collective.ALLGATHER, "two_level", "", Precondition.PARENT),
    ALLTOALL_TWO_LEVEL(Collective.ALLTOALL, "two_level", "", Precondition.PARENT);

    private final @Nullable Collective collective;
    private final String label;
    private final String letter;
    private final List<Precondition> needs;

    Composition(@Nullable Collective collective, String label, String letter, Precondition... needs) {
        this.collective = collective;
        this.label = label;
        this.letter = letter;
        this.needs = List.of(needs);
    }

    static List<Composition> of(Collective collective) {
        List<Composition> found = new ArrayList<>();
        for (Composition composition : values()) {
            if (composition == FLAT || composition.collective == collective) {
                found.add(composition);
            }
        }
        return found;
    }

    /** Finds a composition by its name, its letter or its MPICH id. */
    static Composition named(Collective collective, String name) {
        for (Composition composition : of(collective)) {
            String letter = composition.letter(collective);
            if (name.equals(composition.label)
                    || (!letter.isEmpty() && (name.equals(letter) || name.equals(composition.id(collective))))) {
                return composition;
            }
        }
        throw new IllegalArgumentException("'%s' is not a composition of %s, which has %s"
                .formatted(name, collective.label(true), of(collective)));
    }

    /** MPICH's letter; empty if it has no such composition. */
    String letter(Collective of) {
        if (this != FLAT || of.isNeighborhood()) {
            return letter;
        }
        return switch (of) {
            case BCAST, REDUCE -> "gamma";
            case BARRIER, ALLREDUCE, SCAN -> "beta";
            default -> "alpha";
        };
    }

    String id(Collective of) {
        return String.join("_", "MPIDI", new CollectiveForm(of, true).title(), "intra_composition", letter(of));
    }

    @Override
    public List<Precondition> needs() {
        return needs;
    }

    @Override
    public String toString() {
        return label;
    }
}
