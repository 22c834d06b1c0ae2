package io.tutti.internal.tracing.report;

import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.format.RankStatus;
import io.tutti.internal.tracing.format.RankStatus.Ending;
import io.tutti.internal.tracing.format.RankStatus.Wait;
import io.tutti.internal.tracing.read.Archive;
import io.tutti.internal.tracing.read.ArchiveException;
import io.tutti.internal.tracing.read.Definitions;
import io.tutti.internal.tracing.read.Definitions.Clock;
import io.tutti.internal.tracing.read.Definitions.Location;
import io.tutti.internal.tracing.read.Events;
import io.tutti.internal.tracing.read.Field;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;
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
    final UnendedWaits unendedWaits = new UnendedWaits(timelines, this::waitsForAllMembers);
    final List<String> notes = new ArrayList<>();
    long events;
    long end;

    private final Map<Integer, RankStatus> statuses = new HashMap<>();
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
        analysis.readStatuses(archive);
        analysis.merge(analysis.open(archive));
        analysis.finish();
        return analysis;
    }

    String nameOf(Span span) {
        return definitions.regions().get(span.region).name();
    }

    boolean hasStatus(int rank) {
        return statuses.containsKey(rank);
    }

    boolean hasCalled(int rank, String call) {
        return IntStream.range(0, profiles.size())
                .anyMatch(region -> categories.get(region) != Category.USER
                        && definitions.regions().get(region).name().equals(call)
                        && profiles.get(region).timeByRank.containsKey(rank));
    }

    /** The waiting that each rank is at the start of. Chains are followed through the calls that are still known. */
    long[] causedByRank() {
        List<Span> calls = Stream.concat(
                        timelines.stream()
                                .flatMap(timeline -> timeline.rows.get(0).stream())
                                .filter(call -> call.cause != Cause.NEVER_CAME),
                        unendedWaits.calls().stream())
                .toList();
        return WaitChains.causedByRank(timelines, definitions.ranks(), waits, calls);
    }

    private boolean waitsForAllMembers(Span call) {
        return categories.get(call.region) != Category.ONE_SIDED
                || nameOf(call).matches("MPI_Win_(fence|free|create.*)");
    }

    private void readStatuses(Archive archive) {
        for (int rank = 0; rank < definitions.ranks(); rank++) {
            try {
                RankStatus status = archive.status(rank).orElse(null);
                if (status != null) {
                    statuses.put(rank, status);
                }
            } catch (IOException e) {
                unreadable.add("How rank " + rank + " ended is not known: " + explain(e));
            }
        }
        try {
            // Without statuses it is that of an earlier job, whose trace an earlier release has replaced.
            archive.outcome()
                    .filter(outcome -> !statuses.isEmpty())
                    .ifPresent(outcome -> notes.add("The launcher said: " + outcome));
        } catch (IOException e) {
            unreadable.add("What the launcher said is not known: " + explain(e));
        }
    }

    private void applyStatus(ThreadTimeline timeline, RankStatus status) {
        Clock clock = definitions.clock();
        if (status.ending() != Ending.CLOSED) {
            timeline.rankEnd = new RankEnd(status.ending(), clock.nanosAt(status.time()));
        }
        for (Wait wait : status.waits()) {
            if (wait.location() == timeline.location.id()) {
                timeline.sampledWaits.add(new Wait(
                        wait.location(), clock.nanosAt(wait.since()), clock.nanosAt(wait.seen()), wait.needs()));
            }
        }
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
            RankStatus status = statuses.get(timeline.rank);
            if (status != null) {
                applyStatus(timeline, status);
            }
            try {
                Events stream = archive.events(location);
                if (stream.next()) {
                    sources.add(new Source(timeline, stream));
                    communication.hearFrom(timeline.rank);
                }
            } catch (IOException e) {
                timeline.breakOff();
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
        if (categories.get(span.region) != Category.USER) {
            unendedWaits.ended(span);
        }
        if (categories.get(span.region) == Category.LIFECYCLE) {
            span.timeline.inLifecycle += span.length();
        }
    }

    private void finish() {
        communication.finish();
        extendToRankEnds();
        timelines.forEach(timeline -> timeline.finish(end));
        unendedWaits.finish(waits);
        waits.totals().forEach((key, tally) -> profiles.get(key.region()).waiting += tally.amount);
        notes.addAll(Notes.about(this, unreadable));
    }

    /** A rank that computes has no events, but its first thread is drawn for as long as the rank lived. */
    private void extendToRankEnds() {
        int previousRank = -1;
        for (ThreadTimeline timeline : timelines) {
            RankEnd rankEnd = timeline.rankEnd;
            if (rankEnd != null && timeline.rank != previousRank && timeline.first >= 0 && !timeline.isDamaged) {
                timeline.advanceTo(Math.max(timeline.last, rankEnd.time()));
                end = Math.max(end, timeline.last);
            }
            previousRank = timeline.rank;
        }
    }

    private static String explain(IOException problem) {
        return (problem instanceof ArchiveException ? problem.getMessage() : problem) + ".";
    }
}
