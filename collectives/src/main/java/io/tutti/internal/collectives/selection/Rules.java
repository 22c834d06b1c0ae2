package io.tutti.internal.collectives.selection;

/** The rules that choose compositions and algorithms. */
public final class Rules {
    private Rules() {}

    /** Tutti's own rules, with no variable or setting applied. */
    public static Rules builtIn() {
        return new Rules();
    }
}
