package io.tutti.internal.runtime.diagnosis;

import io.tutti.internal.control.RankInspector;
import io.tutti.internal.control.diagnosis.Phrases;
import io.tutti.internal.control.diagnosis.Snapshot;
import io.tutti.internal.runtime.messaging.Arrival;
import io.tutti.internal.runtime.messaging.Messaging;
import io.tutti.internal.runtime.messaging.Outstanding;
import io.tutti.internal.runtime.progress.Need;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.progress.Sleeper;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Takes the {@link Snapshot} of a rank, for a thread that is not the program's. */
public final class Examiner implements RankInspector {
    private static final Duration PATIENCE = Duration.ofMillis(500);
    private static final int MAX_THREADS_SHOWN = 4;

    private final Thread mainThread = Thread.currentThread();
    private final Progress progress;
    private final Outstanding outstanding;
    private final Labels labels;

    public Examiner(Progress progress, Messaging messaging, Labels labels) {
        this.progress = progress;
        this.labels = labels;
        outstanding = new Outstanding(messaging);
    }

    @Override
    public void pauseDuring(Runnable task) {
        progress.enter();
        try {
            task.run();
        } finally {
            progress.exit();
        }
    }

    @Override
    public Snapshot snapshot() {
        return progress.inspect(this::examine, PATIENCE)
                .orElseGet(() ->
                        Snapshot.saying("is busy" + CallSite.of(mainThread).inWords()));
    }

    private Snapshot examine(List<Sleeper> sleepers) {
        if (sleepers.isEmpty()) {
            return Snapshot.saying("is running" + CallSite.of(mainThread).inWords());
        }
        List<Arrival> arrivals = outstanding.arrivals().stream()
                .filter(arrival -> labels.isUsers(arrival.context()))
                .toList();
        List<List<Need>> needs = sleepers.stream()
                .map(sleeper -> Need.ofAll(Stream.of(sleeper.goal())))
                .toList();
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < Math.min(sleepers.size(), MAX_THREADS_SHOWN); i++) {
            lines.add(describe(sleepers.get(i)));
            details(needs.get(i), arrivals).forEach(detail -> lines.add(" " + detail));
        }
        if (sleepers.size() > MAX_THREADS_SHOWN) {
            lines.add("has " + (sleepers.size() - MAX_THREADS_SHOWN) + " more threads that wait");
        }
        Optional<Thread> computing = computingThread(sleepers);
        computing.ifPresent(thread ->
                lines.add("is running" + nameOf(thread) + CallSite.of(thread).inWords()));
        boolean mayGoOn = computing.isPresent() || sleepers.stream().anyMatch(Sleeper::hasTimeout);
        return new Snapshot(
                progress.waitsEnded() + outstanding.framesOfWork(),
                sleepers.stream().allMatch(Sleeper::isStalled),
                mayGoOn
                        ? List.of()
                        : Stream.concat(needs.stream(), progress.callbacks().needs().stream())
                                .map(Examiner::helpers)
                                .distinct()
                                .toList(),
                outstanding.peersInTransit().boxed().toList(),
                lines);
    }

    private static List<List<Integer>> helpers(List<Need> needs) {
        return needs.stream().map(Need::helpers).distinct().toList();
    }

    /** Any thread of the program might be about to send. */
    private static Optional<Thread> computingThread(List<Sleeper> sleepers) {
        Map<Thread, StackTraceElement[]> others = new HashMap<>(Thread.getAllStackTraces());
        others.remove(Thread.currentThread());
        sleepers.forEach(sleeper -> others.remove(sleeper.thread()));
        return others.entrySet().stream()
                .filter(other -> CallSite.isComputing(other.getKey(), other.getValue()))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private String describe(Sleeper sleeper) {
        return "has waited " + sleeper.waited().toSeconds() + " s" + nameOf(sleeper.thread())
                + CallSite.of(sleeper.thread()).inWords();
    }

    private String nameOf(Thread thread) {
        return thread.equals(mainThread) ? "" : " on thread '" + thread.getName() + "'";
    }

    private List<String> details(List<Need> needs, List<Arrival> arrivals) {
        Map<String, TreeSet<Integer>> joint = new LinkedHashMap<>();
        for (Need need : needs) {
            if (!need.isMessage()) {
                joint.computeIfAbsent(need.action() + labels.on(need.context()), first -> new TreeSet<>())
                        .add(need.peer());
            }
        }
        List<String> details = new ArrayList<>(
                Phrases.abridge(needs.stream().filter(Need::isMessage).map(need -> "for " + labels.describe(need))));
        details.addAll(Phrases.abridge(joint.entrySet().stream()
                .map(part ->
                        "for " + (part.getValue().contains(Need.ANY) ? "the others" : Phrases.ranks(part.getValue()))
                                + " in " + part.getKey())));
        List<Need> receives = needs.stream()
                .filter(need -> need.action().equals(Need.RECEIVE))
                .distinct()
                .toList();
        details.addAll(Phrases.abridge(
                arrivals.stream().map(arrival -> describe(arrival, receives)).sorted()));
        return details;
    }

    /** A message is a near miss if it differs from a receive in just one of the three things that must match. */
    private String describe(Arrival arrival, List<Need> receives) {
        for (Need receive : receives) {
            List<String> differences = new ArrayList<>();
            if (receive.context() != arrival.context()) {
                differences.add("communicator");
            }
            if (receive.peer() != Need.ANY && receive.peer() != arrival.peer()) {
                differences.add("source");
            }
            if (receive.tag() != Need.ANY && receive.tag() != arrival.tag()) {
                differences.add("tag");
            }
            if (differences.size() == 1) {
                return "near miss, with another " + differences.get(0) + ": " + labels.describe(arrival);
            }
        }
        return "not received: " + labels.describe(arrival);
    }
}
