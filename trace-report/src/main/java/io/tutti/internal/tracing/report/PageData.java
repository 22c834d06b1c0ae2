package io.tutti.internal.tracing.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.tutti.internal.tracing.read.Definitions.Comm;
import io.tutti.internal.tracing.report.MessageMatcher.Arrow;
import io.tutti.internal.tracing.report.Traffic.Pair;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The JSON that trace.js reads. Long lists go by column, and times as differences, since that compresses well. */
final class PageData {
    private final Analysis analysis;
    private final EarlyEnds earlyEnds;
    private final JsonGenerator json;

    private PageData(Analysis analysis, JsonGenerator json) {
        this.analysis = analysis;
        this.json = json;
        earlyEnds = new EarlyEnds(analysis);
    }

    static void write(Analysis analysis, OutputStream out) throws IOException {
        try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
            new PageData(analysis, json).write();
        }
    }

    private void write() throws IOException {
        json.writeStartObject();
        json.writeStringField("name", analysis.name);
        json.writeNumberField("ranks", analysis.definitions.ranks());
        json.writeNumberField("events", analysis.events);
        json.writeNumberField("duration", analysis.end);
        json.writeNumberField("from", analysis.excerpt.from);
        json.writeNumberField("to", analysis.excerpt.to(analysis.end));
        strings("headline", earlyEnds.headline());
        strings("notes", analysis.notes);
        strings("comms", analysis.definitions.comms().stream().map(Comm::name).toList());
        json.writeArrayFieldStart("regions");
        for (int id = 0; id < analysis.profiles.size(); id++) {
            region(id, analysis.profiles.get(id));
        }
        json.writeEndArray();
        json.writeArrayFieldStart("lanes");
        for (ThreadTimeline timeline : analysis.timelines) {
            timeline(timeline);
        }
        json.writeEndArray();
        messages(analysis.communication.messages.arrows);
        traffic(analysis.communication.traffic.pairs());
        waits(analysis.waits.totals());
        json.writeFieldName("caused");
        json.writeArray(analysis.causedByRank(), 0, analysis.definitions.ranks());
        json.writeEndObject();
    }

    private void region(int id, Profile profile) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", analysis.definitions.regions().get(id).name());
        json.writeStringField("category", analysis.categories.get(id).name());
        json.writeNumberField("count", profile.count);
        json.writeNumberField("time", profile.time);
        json.writeNumberField("own", profile.own);
        json.writeNumberField("longest", profile.longest);
        json.writeNumberField("waiting", profile.waiting);
        json.writeNumberField("bytes", profile.bytes);
        json.writeObjectFieldStart("ranks");
        column("rank", profile.timeByRank.keySet(), Long::longValue);
        column("time", profile.timeByRank.values(), Long::longValue);
        json.writeEndObject();
        json.writeEndObject();
    }

    private void timeline(ThreadTimeline timeline) throws IOException {
        json.writeStartObject();
        json.writeNumberField("rank", timeline.rank);
        json.writeStringField("thread", timeline.location.name());
        json.writeStringField("host", timeline.location.host());
        json.writeNumberField("first", Math.max(0, timeline.first));
        json.writeNumberField("last", timeline.last);
        json.writeNumberField("life", timeline.last - Math.max(0, timeline.first) - timeline.inLifecycle);
        json.writeNumberField("inCalls", timeline.inCalls - timeline.inLifecycle);
        json.writeNumberField("waiting", timeline.waiting);
        json.writeStringField("ending", earlyEnds.of(timeline.rank));
        if (timeline.rankEnd != null) {
            json.writeNumberField("endedAt", timeline.rankEnd.time());
        }
        column("switches", timeline.pauses, Long::longValue);
        json.writeArrayFieldStart("rows");
        for (List<Span> row : timeline.rows) {
            json.writeStartObject();
            json.writeBooleanField("unfinished", !row.isEmpty() && row.get(row.size() - 1).isNeverLeft);
            gaps(row, span -> span.start, span -> span.end);
            column("region", row, span -> span.region);
            column("bytes", row, span -> span.bytes);
            column("wait", row, Span::waited);
            column("culprit", row, span -> span.culprit);
            column("cause", row, span -> span.cause.code);
            column("length", row, Span::length);
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void messages(List<Arrow> arrows) throws IOException {
        json.writeObjectFieldStart("messages");
        gaps(arrows, Arrow::sent, Arrow::sent);
        column("length", arrows, arrow -> arrow.received() - arrow.sent());
        column("from", arrows, Arrow::fromLane);
        column("to", arrows, Arrow::toLane);
        column("bytes", arrows, Arrow::bytes);
        column("tag", arrows, arrow -> arrow.envelope().tag());
        column("comm", arrows, arrow -> arrow.envelope().comm());
        json.writeEndObject();
    }

    private void traffic(List<Pair> pairs) throws IOException {
        json.writeObjectFieldStart("traffic");
        column("from", pairs, Pair::from);
        column("to", pairs, Pair::to);
        column("messages", pairs, pair -> pair.messages().count);
        column("bytes", pairs, pair -> pair.messages().amount);
        column("accesses", pairs, pair -> pair.accesses().count);
        column("accessBytes", pairs, pair -> pair.accesses().amount);
        json.writeEndObject();
    }

    private void waits(Map<Waits.Key, Tally> totals) throws IOException {
        json.writeObjectFieldStart("waits");
        column("waiter", totals.keySet(), Waits.Key::waiter);
        column("culprit", totals.keySet(), Waits.Key::culprit);
        column("region", totals.keySet(), Waits.Key::region);
        column("cause", totals.keySet(), key -> key.cause().code);
        column("count", totals.values(), tally -> tally.count);
        column("time", totals.values(), tally -> tally.amount);
        json.writeEndObject();
    }

    /** The time from each item's predecessor's end to its own start. */
    private <T> void gaps(List<T> items, ToLongFunction<T> start, ToLongFunction<T> end) throws IOException {
        json.writeArrayFieldStart("gap");
        long clock = 0;
        for (T item : items) {
            json.writeNumber(start.applyAsLong(item) - clock);
            clock = end.applyAsLong(item);
        }
        json.writeEndArray();
    }

    private <T> void column(String name, Collection<T> items, ToLongFunction<T> value) throws IOException {
        json.writeFieldName(name);
        json.writeArray(items.stream().mapToLong(value).toArray(), 0, items.size());
    }

    private void strings(String name, List<String> texts) throws IOException {
        json.writeFieldName(name);
        json.writeArray(texts.toArray(String[]::new), 0, texts.size());
    }
}
