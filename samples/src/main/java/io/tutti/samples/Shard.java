package io.tutti.samples;

import io.tutti.Communicator;
import io.tutti.error.MpiException;
import io.tutti.op.IntOp;
import io.tutti.op.LongOp;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.stream.LongStream;

/**
 * The counts that one member of the {@link Service} holds. Requests come from a log that any member can read again, as
 * from a message broker, so the counts of a member that is gone can be rebuilt.
 */
final class Shard {
    private static final int KEYS = 1200;
    private static final int REQUESTS_PER_ROUND = 100;

    private record Count(int key, long count) {}

    private Map<Integer, Long> counts = new HashMap<>();

    /** How many requests of the log the counts stand for. */
    private long offset;

    /** The log. */
    private static int keyOfRequest(long offset) {
        return (int) (((offset * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) % KEYS);
    }

    /** Each member reads a share of the next requests, and the owners of their keys count them. */
    void serveRound(Communicator members) {
        List<Count> share = LongStream.range(offset, offset + REQUESTS_PER_ROUND)
                .filter(request -> request % members.size() == members.rank())
                .mapToObj(request -> new Count(keyOfRequest(request), 1))
                .toList();
        toOwners(members, share).forEach(each -> counts.merge(each.key, each.count, Long::sum));
        offset += REQUESTS_PER_ROUND;
        long total = members.allreduce(
                counts.values().stream().mapToLong(Long::longValue).sum(), LongOp.SUM);
        if (total != offset) {
            throw new IllegalStateException(
                    "the counts add up to " + total + ", but there were " + offset + " requests");
        }
    }

    /** Brings each count to its new owner, rebuilds those that are missing, and says what that took. */
    String rebalance(Communicator members) {
        long latest = members.allreduce(offset, LongOp.MAX);
        // A round that a failure has cut short counted on some members only.
        Map<Integer, Long> current = offset == latest ? counts : Map.of();
        List<Count> held = current.entrySet().stream()
                .map(entry -> new Count(entry.getKey(), entry.getValue()))
                .toList();
        Map<Integer, Long> owned = new HashMap<>();
        toOwners(members, held).forEach(each -> owned.put(each.key, each.count));
        int moved = (int)
                owned.keySet().stream().filter(key -> !current.containsKey(key)).count();

        Map<Integer, Long> rebuilt = new HashMap<>();
        for (int key = 0; key < KEYS; key++) {
            if (members.streams().consistentRankOf(key) == members.rank() && !owned.containsKey(key)) {
                rebuilt.put(key, 0L);
            }
        }
        for (long request = 0; request < latest && !rebuilt.isEmpty(); request++) {
            rebuilt.computeIfPresent(keyOfRequest(request), (key, count) -> count + 1);
        }
        owned.putAll(rebuilt);
        counts = owned;
        offset = latest;
        return "of %d keys, %d moved and %d were rebuilt, after %d requests"
                .formatted(
                        KEYS,
                        members.allreduce(moved, IntOp.SUM),
                        members.allreduce(rebuilt.size(), IntOp.SUM),
                        latest);
    }

    /** Returns the counts of all members whose keys this one owns. */
    private static List<Count> toOwners(Communicator members, Collection<Count> own) {
        Flow.Processor<Count, Count> shuffle = members.streams().consistentShuffle(Count.class, Count::key, 0);
        Collector received = new Collector();
        shuffle.subscribe(received);
        try (SubmissionPublisher<Count> input = new SubmissionPublisher<>(Runnable::run, KEYS)) {
            input.subscribe(shuffle);
            own.forEach(input::submit);
        }
        try {
            return received.all.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof MpiException failure ? failure : e;
        }
    }

    private static final class Collector implements Flow.Subscriber<Count> {
        final CompletableFuture<List<Count>> all = new CompletableFuture<>();
        private final List<Count> soFar = new ArrayList<>();

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(Count count) {
            soFar.add(count);
        }

        @Override
        public void onError(Throwable error) {
            all.completeExceptionally(error);
        }

        @Override
        public void onComplete() {
            all.complete(soFar);
        }
    }
}
