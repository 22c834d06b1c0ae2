package io.tutti.internal.tracing.format;

/** The records of the definition files that Tutti writes. */
public enum Declaration {
    CLOCK_PROPERTIES(5),
    IO_PARADIGM(8),
    STRING(10),
    SYSTEM_TREE_NODE(12),
    LOCATION_GROUP(13),
    LOCATION(14),
    REGION(15),
    GROUP(18),
    METRIC_MEMBER(19),
    METRIC_CLASS(20),
    COMM(22),
    RMA_WIN(24),
    IO_REGULAR_FILE(38),
    IO_HANDLE(40),
    INTER_COMM(43),
    /** The only one in a location's own file, where ids have other meanings. */
    MAPPING_TABLE(5);

    public final int id;

    Declaration(int id) {
        this.id = id;
    }
}
