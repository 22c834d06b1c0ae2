package io.tutti.internal.runtime.settings;

/** Whom a variable is for, and how much detail it is: those of MPI's levels that Tutti has variables at. */
public enum Verbosity {
    USER_BASIC,
    USER_DETAIL,
    TUNER_BASIC,
    TUNER_DETAIL
}
