package io.tutti.internal.collectives.schedule;

/** One step of a composition: who takes part, the id of the algorithm, and this rank's share of it. */
public record Phase(Role role, String algorithm, Schedule schedule) {}
