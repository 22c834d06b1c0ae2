package io.tutti.internal.control.protocol;

import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one node knows of who has gone: the departures that are decided, and the claims that are not yet. */
final class Departures {
    private final Map<Integer, Departure> decided = new LinkedHashMap<>();
    private final BitSet departed = new BitSet();

    /** By rank and reporter, in the order of their coming. */
    private final Map<Long, Departure> claims = new LinkedHashMap<>();

    private @Nullable Departure firstFailure;

    /** Returns whether it is news. A failure overrides a leave, so all nodes end alike in whatever order they hear. */
    boolean add(Departure departure) {
        if (has(departure.rank()) && (hasFailed(departure.rank()) || !departure.isFailure())) {
            return false;
        }
        decided.put(departure.rank(), departure);
        departed.set(departure.rank());
        if (firstFailure == null && departure.isFailure()) {
            firstFailure = departure;
        }
        return true;
    }

    /** Returns whether it is new, and still open. */
    boolean addClaim(Departure claim) {
        return !isMoot(claim)
                && claims.putIfAbsent((long) claim.reporter() << Integer.SIZE | claim.rank(), claim) == null;
    }

    /** A rank that has left may hang up, and one that has failed is not heard. */
    boolean isMoot(Departure claim) {
        return has(claim.rank()) || hasFailed(claim.reporter());
    }

    List<Departure> openClaims() {
        claims.values().removeIf(this::isMoot);
        return List.copyOf(claims.values());
    }

    /** The ranks that a node must not count on as neighbors: those that are gone, and others that are accused. */
    BitSet avoidedBy(int node) {
        BitSet avoided = (BitSet) departed.clone();
        for (Departure claim : openClaims()) {
            if (claim.isFailure() && claim.rank() != node) {
                avoided.set(claim.rank());
            }
        }
        return avoided;
    }

    boolean has(int rank) {
        return decided.containsKey(rank);
    }

    boolean hasFailed(int rank) {
        Departure departure = decided.get(rank);
        return departure != null && departure.isFailure();
    }

    @Nullable
    Departure of(int rank) {
        return decided.get(rank);
    }

    @Nullable
    Departure firstFailure() {
        return firstFailure;
    }

    Collection<Departure> all() {
        return decided.values();
    }
}
