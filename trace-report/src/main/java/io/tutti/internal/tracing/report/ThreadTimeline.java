package io.tutti.internal.tracing.report;

import io.tutti.internal.tracing.format.RankStatus.Wait;
import io.tutti.internal.tracing.read.Definitions.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/** One thread: the spans that it is in, those that the timeline shows, and its totals. */
final class ThreadTimeline {
    /** Regions that lie deeper are counted, but not drawn. */
    static final int DRAWN_DEPTH = 8;

    final int index;
    final int rank;
    final Location location;
    /** The calls, and then one row for each depth of the other regions. The spans of a row do not overlap. */
    final List<List<Span>> rows = new ArrayList<>(List.of(new ArrayList<>()));
    /** The moments at which measurement went off and on, in turn. The threads of a rank share them. */
    final LongArrayList pauses;

    /** Innermost first. */
    final List<Span> neverLeft = new ArrayList<>();

    /** What the rank's status says of this thread, with the times of the analysis. */
    final List<Wait> sampledWaits = new ArrayList<>();

    /** Null if the rank closed, or if the trace does not say. */
    @Nullable
    RankEnd rankEnd;

    @Nullable
    Span lastCall;

    boolean wasPausedAtEnd;
    boolean isDamaged;
    long first = -1;
    long last;
    long inCalls;
    long inLifecycle;
    long waiting;

    private final List<Span> open = new ArrayList<>();
    private final Excerpt excerpt;
    private final Consumer<Span> onEnd;
    private @Nullable Span call;

    ThreadTimeline(int index, Location location, LongArrayList pauses, Excerpt excerpt, Consumer<Span> onEnd) {
        this.index = index;
        this.rank = location.rank();
        this.location = location;
        this.pauses = pauses;
        this.excerpt = excerpt;
        this.onEnd = onEnd;
    }

    void advanceTo(long time) {
        first = first < 0 ? time : first;
        last = time;
    }

    EventTime now() {
        return new EventTime(this, last, call);
    }

    void enter(int region, boolean isCall) {
        Span span = new Span(this, region, last);
        open.add(span);
        if (isCall && call == null) {
            call = span;
            lastCall = span;
        }
    }

    /** Also leaves what is still open inside the region. A leave without an enter is ignored. */
    void leave(int region) {
        int depth = open.size() - 1;
        while (depth >= 0 && open.get(depth).region != region) {
            depth--;
        }
        while (depth >= 0 && open.size() > depth) {
            // The writer leaves what was open when the rank ended, so that other tools can read the trace.
            long start = open.get(open.size() - 1).start;
            leaveInnermost(rankEnd != null && start <= rankEnd.time() && rankEnd.time() <= last);
        }
    }

    void measure(boolean on) {
        if (on == isPaused()) {
            pauses.addLong(last);
        }
    }

    /** Leaves whatever is open now, since the rest of the events cannot be read. */
    void breakOff() {
        isDamaged = true;
        while (!open.isEmpty()) {
            leaveInnermost(false);
        }
    }

    /** Extends whatever is still open to the end of the trace. */
    void finish(long endOfTrace) {
        wasPausedAtEnd = isPaused();
        if (wasPausedAtEnd) {
            pauses.addLong(endOfTrace);
        }
        if (!open.isEmpty()) {
            last = endOfTrace;
        }
        while (!open.isEmpty()) {
            leaveInnermost(true);
        }
    }

    private boolean isPaused() {
        return pauses.size() % 2 == 1;
    }

    private void leaveInnermost(boolean isNeverLeft) {
        Span span = open.remove(open.size() - 1);
        span.end = last;
        span.isNeverLeft = isNeverLeft;
        if (isNeverLeft) {
            neverLeft.add(span);
        }
        int row = call == null ? open.size() + 1 : open.size();
        if (span == call) {
            call = null;
            inCalls += span.length();
            row = 0;
        }
        if (!open.isEmpty()) {
            open.get(open.size() - 1).inChildren += span.length();
        }
        if (row <= DRAWN_DEPTH && excerpt.admit(span.start, span.end)) {
            while (rows.size() <= row) {
                rows.add(new ArrayList<>());
            }
            rows.get(row).add(span);
        }
        onEnd.accept(span);
    }
}
