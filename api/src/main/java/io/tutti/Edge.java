package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;

/**
 * A directed edge between two ranks of a graph. There may be several between the same two, and one from a rank to
 * itself.
 *
 * @param source the rank that it leaves
 * @param destination the rank that it leads to
 * @param weight how much traffic it carries, relative to the others: 0 or more
 */
public record Edge(int source, int destination, int weight) {
    /** Checks the weight. */
    public Edge {
        if (weight < 0) {
            throw new MpiException(ErrorClass.ARG, "an edge cannot have the weight " + weight);
        }
    }

    /** Creates an edge of weight 1. */
    public Edge(int source, int destination) {
        this(source, destination, 1);
    }
}
