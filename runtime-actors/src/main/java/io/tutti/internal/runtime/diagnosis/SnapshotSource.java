package io.tutti.internal.runtime.diagnosis;

import io.tutti.internal.control.RankInspector;
import io.tutti.internal.control.diagnosis.Phrases;
import io.tutti.internal.control.diagnosis.Snapshot;
import io.tutti.internal.runtime.messaging.Messaging;
import io.tutti.internal.runtime.messaging.OutstandingMessages;
import io.tutti.internal.runtime.messaging.UnexpectedMessage;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.progress.Sleeper;
import io.tutti.internal.runtime.progress.WaitDependency;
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
public final class SnapshotSource implements RankInspector {
    private static final Duration PATIENCE = Duration.ofMillis(500);
    private static final int MAX_THREADS_SHOWN = 4;

    private final Thread mainThread = Thread.currentThread();
    private final Progress progress;
    private final OutstandingMessages outstanding;
    private final CommunicatorNames labels;

    public SnapshotSource(Progress progress, Messaging messaging, CommunicatorNames labels) {
        this.progress = progress;
        this.labels = labels;
        outstanding = new OutstandingMessages(messaging);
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
        List<UnexpectedMessage> unexpected = outstanding.unexpected().stream()
                .filter(arrival -> labels.isUsers(arrival.context()))
                .toList();
        List<List<WaitDependency>> dependencies = sleepers.stream()
                .map(sleeper -> WaitDependency.ofAll(Stream.of(sleeper.condition())))
                .toList();
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < Math.min(sleepers.size(), MAX_THREADS_SHOWN); i++) {
            lines.add(describe(sleepers.get(i)));
            details(dependencies.get(i), unexpected).forEach(detail -> lines.add(" " + detail));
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
                        : Stream.concat(dependencies.stream(), progress.callbacks().dependencies().stream())
                                .map(SnapshotSource::helpers)
                                .distinct()
                                .toList(),
                outstanding.peersInTransit().boxed().toList(),
                lines);
    }

    private static List<List<Integer>> helpers(List<WaitDependency> dependencies) {
        return dependencies.stream().map(WaitDependency::helpers).distinct().toList();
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

    private List<String> details(List<WaitDependency> dependencies, List<UnexpectedMessage> unexpected) {
        Map<String, TreeSet<Integer>> joint = new LinkedHashMap<>();
        for (WaitDependency need : dependencies) {
            if (!need.isMessage()) {
                joint.computeIfAbsent(need.action() + labels.on(need.context()), first -> new TreeSet<>())
                        .add(need.peer());
            }
        }
        List<String> details = new ArrayList<>(Phrases.abridge(
                dependencies.stream().filter(WaitDependency::isMessage).map(need -> "for " + labels.describe(need))));
        details.addAll(Phrases.abridge(joint.entrySet().stream()
                .map(part -> "for "
                        + (part.getValue().contains(WaitDependency.ANY) ? "the others" : Phrases.ranks(part.getValue()))
                        + " in " + part.getKey())));
        List<WaitDependency> receives = dependencies.stream()
                .filter(need -> need.action().equals(WaitDependency.RECEIVE))
                .distinct()
                .toList();
        details.addAll(Phrases.abridge(
                unexpected.stream().map(arrival -> describe(arrival, receives)).sorted()));
        return details;
    }

    /** A message is a near miss if it differs from a receive in just one of the three things that must match. */
    private String describe(UnexpectedMessage arrival, List<WaitDependency> receives) {
        for (WaitDependency receive : receives) {
            List<String> differences = new ArrayList<>();
            if (receive.context() != arrival.context()) {
                differences.add("communicator");
            }
            if (receive.peer() != WaitDependency.ANY && receive.peer() != arrival.peer()) {
                differences.add("source");
            }
            if (receive.tag() != WaitDependency.ANY && receive.tag() != arrival.tag()) {
                differences.add("tag");
            }
            if (differences.size() == 1) {
                return "near miss, with another " + differences.get(0) + ": " + labels.describe(arrival);
            }
        }
        return "not received: " + labels.describe(arrival);
    }
}
