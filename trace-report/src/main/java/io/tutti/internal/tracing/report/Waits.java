package io.tutti.internal.tracing.report;

import java.util.LinkedHashMap;
import java.util.Map;

/** Who waited for whom. Each call blames at most one rank, the latest, so no time is counted twice. */
final class Waits {
    private final Map<Key, Tally> totals = new LinkedHashMap<>();

    record Key(int waiter, int culprit, int region, Cause cause) {}

    /** Notes that the call of {@code waiter} could not end before {@code late} had arrived. */
    void blame(EventTime waiter, EventTime late, Cause cause) {
        Span call = waiter.call();
        if (call == null || late.rank() == waiter.rank() || late.arrival() < call.waitedUntil) {
            return;
        }
        // When two ranks swap messages, the late one is both sender and receiver. Only its send is sure to hold us up.
        if (late.arrival() > call.waitedUntil || cause == Cause.LATE_SENDER) {
            rebook(call, late.arrival(), late.timeline(), cause);
        }
    }

    /** Notes that a call waited to its end for a thread that never came. */
    void blameAbsent(Span call, ThreadTimeline absent) {
        rebook(call, call.end, absent, Cause.NEVER_CAME);
    }

    private void rebook(Span call, long until, ThreadTimeline late, Cause cause) {
        book(call, -1);
        call.waitedUntil = until;
        call.culprit = late.rank;
        call.culpritLane = late.index;
        call.cause = cause;
        book(call, 1);
    }

    void ended(Span span) {
        book(span, 1);
    }

    Map<Key, Tally> totals() {
        return totals;
    }

    private void book(Span call, int sign) {
        if (call.hasEnded() && call.waited() > 0) {
            Key key = new Key(call.timeline.rank, call.culprit, call.region, call.cause);
            Tally tally = totals.computeIfAbsent(key, unused -> new Tally());
            tally.add(sign, call.waited());
            call.timeline.waiting += sign * call.waited();
            if (tally.count == 0) {
                totals.remove(key);
            }
        }
    }
}
