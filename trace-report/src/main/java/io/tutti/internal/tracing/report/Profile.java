package io.tutti.internal.tracing.report;

import org.agrona.collections.Long2LongHashMap;

/** The totals of one call or region over the whole run. */
final class Profile {
    final Long2LongHashMap timeByRank = new Long2LongHashMap(-1);
    long count;
    long time;
    long own;
    long longest;
    long waiting;
    long bytes;

    void add(Span span) {
        count++;
        time += span.length();
        own += span.length() - span.inChildren;
        longest = Math.max(longest, span.length());
        bytes += span.bytes;
        timeByRank.put(span.timeline.rank, timeByRank.getOrDefault(span.timeline.rank, 0) + span.length());
    }
}
