package io.tutti.internal.tracing.report;

import io.tutti.internal.tracing.format.RankStatus.Ending;
import io.tutti.internal.tracing.report.UnendedWaits.Blocked;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words for a job that went wrong: which ranks ended early, when, in which call, and who was missing. */
final class EarlyEnds {
    private static final int MOST_GROUPS = 8;

    private final Analysis analysis;
    private final Map<Integer, Account> accounts = new TreeMap<>();

    /** Ranks that agree in this share a note, which reads: how, a time, where, a duration if in a call, for whom. */
    private record Situation(String how, String where, boolean isInCall, String forWhom) {}

    /** {@code ending} is null in a trace that has no statuses. */
    private record Account(int rank, @Nullable Ending ending, Situation situation, long time, long inCall) {}

    EarlyEnds(Analysis analysis) {
        this.analysis = analysis;
        analysis.timelines.stream()
                .collect(Collectors.groupingBy(timeline -> timeline.rank))
                .forEach((rank, threads) -> accountOf(threads).ifPresent(account -> accounts.put(rank, account)));
    }

    /** What to read first. It is empty for a healthy run, and holds no text of the program's. */
    List<String> headline() {
        List<String> sentences = new ArrayList<>();
        List<Account> early = inOrderOfTime().stream()
                .filter(account -> account.ending != Ending.RECORDING_FAILED)
                .toList();
        if (!early.isEmpty()) {
            boolean mayRun = early.stream().allMatch(each -> each.ending == null || each.ending == Ending.UNKNOWN);
            sentences.add("%d of %d ranks %s."
                    .formatted(
                            early.size(),
                            analysis.definitions.ranks(),
                            mayRun ? "ended early or had not ended yet" : "ended early"));
        }
        // A launcher kills the ranks that are slow to exit, so only the first end is news.
        early.stream()
                .findFirst()
                .filter(first -> first.ending == Ending.KILLED || first.ending == Ending.ABORTED)
                .ifPresent(first -> sentences.add("The first was rank %d, which %s."
                        .formatted(first.rank, first.ending == Ending.KILLED ? "was killed" : "aborted the job")));
        deadlock().or(this::startOfChains).ifPresent(sentences::add);
        return sentences;
    }

    private Optional<String> deadlock() {
        List<Integer> cycle = analysis.unendedWaits.deadlock();
        if (cycle.isEmpty()) {
            return Optional.empty();
        }
        String others = cycle.stream()
                .skip(1)
                .limit(Words.MOST_LISTED)
                .map(rank -> "rank " + rank + ", which waited for ")
                .collect(Collectors.joining());
        int unlisted = cycle.size() - 1 - Words.MOST_LISTED;
        String rest = unlisted > 0 ? "a chain of " + unlisted + " more that leads to " : "";
        return Optional.of("It looks like a deadlock: rank %d waited for %s%srank %d."
                .formatted(cycle.get(0), others, rest, cycle.get(0)));
    }

    private Optional<String> startOfChains() {
        return analysis.unendedWaits.calls().stream()
                .collect(Collectors.groupingBy(analysis.unendedWaits::startOfChain, TreeMap::new, Collectors.toList()))
                .tailMap(0)
                .entrySet()
                .stream()
                .max(Comparator.comparingLong(chains ->
                        chains.getValue().stream().mapToLong(Span::waited).sum()))
                .map(chains -> describeChains(chains.getKey(), chains.getValue()));
    }

    private static String describeChains(int start, List<Span> calls) {
        boolean isDirect = calls.stream().allMatch(call -> call.culprit == start);
        return "Rank %d never came: %s waited %s for it%s."
                .formatted(
                        start,
                        Words.ranks(calls.stream().mapToInt(call -> call.timeline.rank)),
                        Words.seconds(calls.stream().mapToLong(Span::waited)),
                        isDirect ? "" : ", directly or through others");
    }

    /** A note for each group of ranks that ended alike, the earliest first. */
    List<String> notes() {
        List<List<Account>> groups = List.copyOf(inOrderOfTime().stream()
                .collect(Collectors.groupingBy(Account::situation, LinkedHashMap::new, Collectors.toList()))
                .values());
        List<String> notes = new ArrayList<>();
        groups.stream().limit(MOST_GROUPS).map(EarlyEnds::describe).forEach(notes::add);
        if (groups.size() > MOST_GROUPS) {
            notes.add("Also ended early, as their lanes in the timeline tell: %s."
                    .formatted(Words.ranks(groups.stream()
                            .skip(MOST_GROUPS)
                            .flatMap(List::stream)
                            .mapToInt(Account::rank))));
        }
        return notes;
    }

    /** The note of one rank, or "" if it closed. */
    String of(int rank) {
        Account account = accounts.get(rank);
        return account == null ? "" : describe(List.of(account));
    }

    private List<Account> inOrderOfTime() {
        return accounts.values().stream()
                .sorted(Comparator.comparingLong(Account::time))
                .toList();
    }

    private static String describe(List<Account> group) {
        Situation situation = group.get(0).situation;
        return "%s: %s at %s%s%s%s."
                .formatted(
                        Words.capitalized(Words.ranks(group.stream().mapToInt(Account::rank))),
                        situation.how,
                        Words.seconds(group.stream().mapToLong(Account::time)),
                        situation.where,
                        situation.isInCall
                                ? " for " + Words.seconds(group.stream().mapToLong(Account::inCall))
                                : "",
                        situation.forWhom);
    }

    private Optional<Account> accountOf(List<ThreadTimeline> threads) {
        ThreadTimeline first = threads.get(0);
        Optional<Span> lastCall = threads.stream()
                .flatMap(thread -> Stream.ofNullable(thread.lastCall))
                .max(Comparator.comparingLong(call -> call.start));
        RankEnd end = first.rankEnd;
        if (end == null) {
            return lastCall.filter(call -> lacksFinalize(threads)).map(call -> {
                String how = "no MPI_Finalize. The last call, " + analysis.nameOf(call) + ", began";
                return new Account(first.rank, null, new Situation(how, "", false, ""), call.start, 0);
            });
        }
        List<Span> open =
                threads.stream().flatMap(thread -> thread.neverLeft.stream()).toList();
        List<Span> calls = open.stream()
                .filter(span -> analysis.categories.get(span.region) != Category.USER)
                .sorted(Comparator.comparingLong(call -> call.start))
                .toList();
        if (calls.isEmpty()) {
            String region = open.isEmpty() ? "" : " in the region " + analysis.nameOf(open.get(0));
            String after =
                    lastCall.map(call -> ", after " + analysis.nameOf(call)).orElse("");
            String where = first.wasPausedAtEnd ? ", with measurement off" : ", outside MPI" + region + after;
            Situation situation = new Situation(wordsFor(end.how()), where, false, "");
            return Optional.of(new Account(first.rank, end.how(), situation, end.time(), 0));
        }
        Span call = calls.get(0);
        List<String> others = calls.stream().skip(1).map(analysis::nameOf).toList();
        String rest = forWhom(call) + (others.isEmpty() ? "" : ". Other threads were in " + Words.list(others));
        Situation situation = new Situation(wordsFor(end.how()), ", in " + analysis.nameOf(call), true, rest);
        return Optional.of(new Account(first.rank, end.how(), situation, end.time(), call.length()));
    }

    /** All that a trace without statuses tells. A rank that closes while measurement is off lacks the call too. */
    private boolean lacksFinalize(List<ThreadTimeline> threads) {
        int rank = threads.get(0).rank;
        return !analysis.hasStatus(rank)
                && threads.stream().noneMatch(thread -> thread.wasPausedAtEnd || thread.isDamaged)
                && analysis.hasCalled(rank, "MPI_Init")
                && !analysis.hasCalled(rank, "MPI_Finalize");
    }

    private String forWhom(Span call) {
        Blocked blocked = analysis.unendedWaits.of(call);
        if (blocked == null || (blocked.all.isEmpty() && blocked.any.isEmpty())) {
            return "";
        }
        return blocked.all.isEmpty()
                ? ", waiting for one or more of " + Words.ranks(blocked.any.stream())
                : ", waiting for " + Words.ranks(blocked.all.stream());
    }

    private static String wordsFor(Ending ending) {
        return switch (ending) {
            case CLOSED -> "closed";
            case EXITED -> "exited without closing";
            case ABORTED -> "aborted the job";
            case KILLED -> "killed, last seen";
            case UNKNOWN -> "killed or still running, last seen";
            case RECORDING_FAILED -> "could not write more of the trace";
        };
    }
}
