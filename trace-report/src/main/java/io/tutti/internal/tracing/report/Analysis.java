package io.tutti.internal.tracing.report;

import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.read.Archive;
import io.tutti.internal.tracing.read.ArchiveException;
import io.tutti.internal.tracing.read.Definitions;
import io.tutti.internal.tracing.read.Definitions.Location;
import io.tutti.internal.tracing.read.Events;
import io.tutti.internal.tracing.read.Field;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Stream;
import org.agrona.collections.LongArrayList;

/**
 * One pass over all threads' events, merged by time. It keeps totals, the operations that are under way, and what the
 * timeline shows, so its memory does not grow with the length of the run.
 */
final class Analysis {
    final String name;
    final Definitions definitions;
    final Excerpt excerpt;
    final List<ThreadTimeline> timelines = new ArrayList<>();
    final List<Category> categories;
    final List<Profile> profiles;
    final Waits waits = new Waits();
    final Communication communication;
    final List<String> notes = new ArrayList<>();
    long events;
    long end;

    private final List<String> unreadable = new ArrayList<>();

    private record Source(ThreadTimeline timeline, Events events) {}

    private Analysis(Archive archive, Excerpt excerpt) {
        Path directory = archive.directory();
        this.name =
                Objects.requireNonNullElse(directory.getFileName(), directory).toString();
        this.definitions = archive.definitions();
        this.excerpt = excerpt;
        categories = definitions.regions().stream().map(Category::of).toList();
        profiles = Stream.generate(Profile::new).limit(categories.size()).toList();
        communication = new Communication(definitions, waits, excerpt);
    }

    static Analysis of(Archive archive, Excerpt excerpt) {
        Analysis analysis = new Analysis(archive, excerpt);
        analysis.merge(analysis.open(archive));
        analysis.finish();
        return analysis;
    }

    private Queue<Source> open(Archive archive) {
        Queue<Source> sources = new PriorityQueue<>(Comparator.comparingLong(source -> source.events.time()));
        List<Location> locations = new ArrayList<>(definitions.locations());
        locations.sort(Comparator.comparingInt(Location::rank));
        List<LongArrayList> pauses =
                Stream.generate(LongArrayList::new).limit(definitions.ranks()).toList();
        for (Location location : locations) {
            ThreadTimeline timeline =
                    new ThreadTimeline(timelines.size(), location, pauses.get(location.rank()), excerpt, this::ended);
            timelines.add(timeline);
            try {
                Events stream = archive.events(location);
                if (stream.next()) {
                    sources.add(new Source(timeline, stream));
                    communication.hearFrom(timeline.rank);
                }
            } catch (IOException e) {
                unreadable.add("A thread of rank " + timeline.rank + " is left out: " + explain(e));
            }
        }
        return sources;
    }

    private void merge(Queue<Source> sources) {
        for (Source source = sources.poll(); source != null; source = sources.poll()) {
            handle(source.timeline, source.events);
            try {
                if (source.events.next()) {
                    sources.add(source);
                }
            } catch (IOException e) {
                source.timeline.breakOff();
                unreadable.add("A thread of rank " + source.timeline.rank + " is shown only in part: " + explain(e));
            }
        }
    }

    private void handle(ThreadTimeline timeline, Events event) {
        events++;
        end = event.time();
        timeline.advanceTo(end);
        switch (event.kind()) {
            case ENTER -> {
                int region = event.getInt(Field.REGION);
                timeline.enter(region, categories.get(region) != Category.USER);
            }
            case LEAVE -> timeline.leave(event.getInt(Field.REGION));
            case MEASUREMENT_ON_OFF -> timeline.measure(event.get(Field.MODE) == Otf2.MEASUREMENT_ON);
            default -> communication.handle(timeline.now(), event);
        }
    }

    private void ended(Span span) {
        profiles.get(span.region).add(span);
        waits.ended(span);
        if (categories.get(span.region) == Category.LIFECYCLE) {
            span.timeline.inLifecycle += span.length();
        }
    }

    private void finish() {
        communication.finish();
        timelines.forEach(timeline -> timeline.finish(end));
        waits.totals().forEach((key, tally) -> profiles.get(key.region()).waiting += tally.amount);
        notes.addAll(Notes.about(this, unreadable));
    }

    private static String explain(IOException problem) {
        return (problem instanceof ArchiveException ? problem.getMessage() : problem) + ".";
    }
}
