package io.tutti.internal.collectives.selection;

/**
 * A composition and an algorithm to force; an empty one is left to the rules. An algorithm without a composition runs
 * on the whole communicator.
 *
 * @param composition a name such as {@code two_level}, a letter or an MPICH id
 * @param algorithm an id or its end, then any parameters: {@code gentran_tree k=4 chunk_size=65536}
 */
public record Choice(String composition, String algorithm) {
    public static Choice ofComposition(String composition) {
        return new Choice(composition, "");
    }

    public static Choice ofAlgorithm(String algorithm) {
        return new Choice("", algorithm);
    }

    @Override
    public String toString() {
        return (composition + " " + algorithm).strip();
    }
}
