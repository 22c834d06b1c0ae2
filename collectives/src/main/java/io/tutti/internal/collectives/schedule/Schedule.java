package io.tutti.internal.collectives.schedule;

import java.util.List;

/**
 * One rank's straight-line program. Steps start strictly in order, and the end waits for every transfer. Messages
 * between two ranks match in the order they were started, across all phases of a call. No step touches the bytes of a
 * receive in flight, or writes those of a send in flight.
 */
public record Schedule(List<Step> steps) {
    public Schedule {
        steps = List.copyOf(steps);
    }
}
