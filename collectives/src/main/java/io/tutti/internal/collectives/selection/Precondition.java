package io.tutti.internal.collectives.selection;

/** A precondition of an algorithm or a composition. */
enum Precondition {
    INTRA("an intracommunicator"),
    INTER("an intercommunicator"),
    TOPOLOGY("a topology"),
    PARENT("ranks that share a node"),
    NODE_CONSECUTIVE("ranks that share a node, numbered node by node"),
    ONE_NODE("all ranks on one node"),
    POWER_OF_TWO("a power of two of ranks"),
    COMMUTATIVE("a commutative operator"),
    PREDEFINED("a predefined operator"),
    COUNT_REACHES_POWER("a count of at least the largest power of two within the ranks"),
    COUNT_REACHES_SIZE("a count of at least the ranks"),
    EQUAL_BLOCKS("equal counts"),
    IN_PLACE("a call in place"),
    NOT_IN_PLACE("a call that is not in place");

    private final String text;

    Precondition(String text) {
        this.text = text;
    }

    boolean isMetBy(CallProperties facts) {
        TeamProperties site = facts.site();
        return switch (this) {
            case INTRA -> !site.inter();
            case INTER -> site.inter();
            case TOPOLOGY -> true; // Without one there are no neighbors, and nothing to do.
            case PARENT -> site.isParent();
            case NODE_CONSECUTIVE -> site.consecutive();
            case ONE_NODE -> site.nodes() == 1;
            case POWER_OF_TWO -> site.isPowerOfTwo();
            case COMMUTATIVE -> facts.planKey().commutative();
            case PREDEFINED -> facts.planKey().predefined();
            case COUNT_REACHES_POWER -> facts.count() >= Integer.highestOneBit(site.size());
            case COUNT_REACHES_SIZE -> facts.count() >= site.size();
            case EQUAL_BLOCKS -> facts.hasEqualBlocks();
            case IN_PLACE -> facts.planKey().inPlace();
            case NOT_IN_PLACE -> !facts.planKey().inPlace();
        };
    }

    @Override
    public String toString() {
        return text;
    }
}
