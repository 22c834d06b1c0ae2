package io.tutti;

import io.tutti.attribute.AttributeKey;
import io.tutti.attribute.Attributes;
import io.tutti.error.ErrorClass;
import java.util.Optional;

/** The attributes that {@link Mpi#world()} starts with. Its duplicates inherit them. */
public final class PredefinedAttributes {
    /** The largest tag. */
    public static final AttributeKey<Integer> TAG_UB = inherited("TAG_UB");

    /** The rank of the host process: {@code PROC_NULL}, since there is none. */
    public static final AttributeKey<Integer> HOST = inherited("HOST");

    /** A rank that can do input and output: {@code ANY_SOURCE}, since all can. */
    public static final AttributeKey<Integer> IO = inherited("IO");

    /** Whether {@link Mpi#time()} reads the same on all ranks, which it does not. */
    public static final AttributeKey<Boolean> WTIME_IS_GLOBAL = inherited("WTIME_IS_GLOBAL");

    /** How many processes the job has room for, which is its size. */
    public static final AttributeKey<Integer> UNIVERSE_SIZE = inherited("UNIVERSE_SIZE");

    /** The largest {@linkplain ErrorClass#code code} of an error class. */
    public static final AttributeKey<Integer> LAST_USED_CODE = inherited("LAST_USED_CODE");

    private PredefinedAttributes() {}

    private static <V> AttributeKey<V> inherited(String name) {
        return AttributeKey.of(name, (owner, value) -> Optional.of(value), (owner, value) -> {});
    }

    static void setOn(Communicator world) {
        Attributes attributes = world.attributes();
        attributes.set(TAG_UB, Integer.MAX_VALUE);
        attributes.set(HOST, PointToPoint.PROC_NULL);
        attributes.set(IO, PointToPoint.ANY_SOURCE);
        attributes.set(WTIME_IS_GLOBAL, false);
        attributes.set(UNIVERSE_SIZE, world.size());
        attributes.set(LAST_USED_CODE, ErrorClass.predefined().size() - 1);
    }
}
