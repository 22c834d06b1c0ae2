package io.tutti.internal.api;

import java.util.List;

/**
 * One rank's edges in a topology, in the order of the blocks of its neighborhood collectives.
 *
 * @param cartesian whether they come in pairs, the lower and the upper one of each dimension
 */
public record Neighbors(List<Integer> sources, List<Integer> destinations, boolean cartesian) {}
