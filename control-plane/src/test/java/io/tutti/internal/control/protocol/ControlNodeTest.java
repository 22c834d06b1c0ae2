package io.tutti.internal.control.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.tutti.internal.control.protocol.ControlMessage.Kind;
import io.tutti.internal.control.protocol.SimulatedJob.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The state machine under seeded schedules, with a hub and as a tree, and with no I/O. */
@Timeout(120)
class ControlNodeTest {
    private static final int SEEDS = Integer.getInteger("control.seeds", 2000);
    private static final long ALL = Long.MAX_VALUE;
    private static final int LARGEST = 4096;
    private static final int LOG_OF_LARGEST = 12;

    private Random random = new Random(0);
    private SimulatedJob job;

    private void forEachSeed(Runnable scenario) {
        for (int seed = 0; seed < SEEDS; seed++) {
            random = new Random(seed);
            random.nextInt(); // the first numbers of near seeds are alike
            int size = 2 + random.nextInt(random.nextBoolean() ? 6 : 40);
            job = new SimulatedJob(seed % 5 == 0 ? new Topology.Star(size) : new Topology.Tree(size), random);
            assertThatCode(scenario::run).as("seed %d", seed).doesNotThrowAnyException();
        }
    }

    private void join() {
        job.deliver(ALL);
        inAnyOrder(job.ranks, rank -> rank.node.contribute("card " + rank.number));
        job.deliver(ALL);
    }

    /** Each acts unless it has ended, with some deliveries in between. */
    private void inAnyOrder(List<Node> ranks, Consumer<Node> action) {
        int pace = 1 + random.nextInt(random.nextBoolean() ? 3 : 4 * job.ranks.size());
        for (Node rank : shuffled(ranks)) {
            if (rank.isListening) {
                action.accept(rank);
            }
            job.deliver(random.nextInt(pace));
        }
    }

    private List<Node> shuffled(List<Node> ranks) {
        List<Node> copy = new ArrayList<>(ranks);
        Collections.shuffle(copy, random);
        return copy;
    }

    private List<Node> someOf(List<Node> ranks) {
        return shuffled(ranks).subList(0, random.nextInt(ranks.size() + 1));
    }

    private List<Node> survivors() {
        return job.ranks.stream().filter(rank -> rank.isListening).toList();
    }

    private static List<Integer> numbers(Collection<Node> ranks) {
        return ranks.stream().map(rank -> rank.number).sorted().toList();
    }

    private static List<Integer> failuresHeardBy(Node rank) {
        return rank.heard.values().stream()
                .filter(Departure::isFailure)
                .map(Departure::rank)
                .sorted()
                .toList();
    }

    private static void leave(Node rank) {
        rank.node.leave("report " + rank.number);
    }

    @Test
    void ranksThatLeaveInAnyOrderAreNeverTakenForFailedAndNeedNoTimer() {
        forEachSeed(() -> {
            join();
            List<Node> leavers = someOf(job.ranks);

            inAnyOrder(leavers, ControlNodeTest::leave);
            job.deliver(ALL);

            assertThat(leavers).allMatch(rank -> rank.isConfirmed);
            for (Node survivor : survivors()) {
                assertThat(survivor.heard.keySet()).containsExactlyInAnyOrderElementsOf(numbers(leavers));
                assertThat(failuresHeardBy(survivor)).isEmpty();
            }
            assertThat(job.ranks).allMatch(rank -> rank.stopCause == null);
        });
    }

    @Test
    void theLastRootHasEveryReport() {
        forEachSeed(() -> {
            join();

            inAnyOrder(job.ranks, ControlNodeTest::leave);
            job.deliver(ALL);

            Stream<Node> roots = job.hub == null ? job.ranks.stream() : Stream.of(job.hub);
            assertThat(roots.map(root -> root.reports).filter(reports -> !reports.isEmpty()))
                    .containsOnly(job.ranks.stream()
                            .collect(Collectors.toMap(rank -> rank.number, rank -> "report " + rank.number)));
        });
    }

    @Test
    void survivorsAgreeOnWhoHasLeftAndWhoHasDied() {
        forEachSeed(() -> {
            join();
            List<Node> killed = new ArrayList<>();
            List<Node> gone = someOf(job.ranks);

            inAnyOrder(gone, rank -> {
                if (random.nextBoolean()) {
                    leave(rank);
                } else {
                    killed.add(rank);
                    rank.kill();
                }
            });
            job.deliver(ALL);

            assertThat(numbers(survivors())).hasSize(job.ranks.size() - gone.size());
            for (Node survivor : survivors()) {
                assertThat(survivor.heard.keySet()).containsExactlyInAnyOrderElementsOf(numbers(gone));
                assertThat(failuresHeardBy(survivor))
                        .containsAll(numbers(killed))
                        .isEqualTo(failuresHeardBy(survivors().get(0)));
            }
        });
    }

    @Test
    void ranksThatFallSilentTogetherAreGivenUpAndLearnIt() {
        forEachSeed(() -> {
            join();
            List<Node> all = shuffled(job.ranks);
            int split = 1 + random.nextInt(all.size() - 1);
            List<Node> silent = all.subList(0, split);
            List<Node> others = all.subList(split, all.size());
            silent.forEach(Node::freeze);

            for (Node each : silent) {
                others.get(random.nextInt(others.size())).node.accuse(each.number, "silent");
                job.deliver(random.nextInt(10));
            }
            job.run();
            // A rank whose neighbors were all silent has heard nothing, and finds out by itself.
            for (Node other : others) {
                silent.stream()
                        .filter(each -> !other.heard.containsKey(each.number))
                        .forEach(each -> other.node.accuse(each.number, "silent"));
            }
            job.run();
            silent.forEach(Node::thaw);
            job.run();

            assertThat(others)
                    .allSatisfy(rank -> assertThat(failuresHeardBy(rank)).isEqualTo(numbers(silent)));
            assertThat(silent)
                    .allSatisfy(rank -> assertThat(rank.stopCause).startsWith("rank " + rank.number + " is lost"));
        });
    }

    @Test
    void aPauseWithinTheDeadlineLosesNothing() {
        forEachSeed(() -> {
            join();
            List<Node> all = shuffled(job.ranks);
            List<Node> leavers = someOf(all.subList(1, all.size()));
            all.get(0).freeze();

            inAnyOrder(leavers, ControlNodeTest::leave);
            job.deliver(ALL);
            all.get(0).thaw();
            job.run();

            assertThat(leavers).allMatch(rank -> rank.isConfirmed);
            assertThat(all.get(0).heard.keySet()).containsExactlyInAnyOrderElementsOf(numbers(leavers));
            assertThat(survivors()).allMatch(rank -> failuresHeardBy(rank).isEmpty());
        });
    }

    @Test
    void ofTwoRanksThatAccuseEachOtherNoTwoSurvive() {
        forEachSeed(() -> {
            join();
            List<Node> pair = shuffled(job.ranks).subList(0, 2);

            inAnyOrder(pair, rank -> rank.node.accuse(pair.get(1 - pair.indexOf(rank)).number, "silent"));
            job.run();

            List<Node> stopped =
                    pair.stream().filter(rank -> rank.stopCause != null).toList();
            // The root's own accusation can cross the other's, which goes round it.
            boolean hasOneJudge = job.hub != null || !numbers(pair).contains(0);
            assertThat(stopped.size()).isBetween(hasOneJudge || job.ranks.size() > 2 ? 1 : 0, hasOneJudge ? 1 : 2);
            survivors().stream()
                    .filter(rank -> !pair.contains(rank))
                    .forEach(rank -> assertThat(failuresHeardBy(rank)).isEqualTo(numbers(stopped)));
        });
    }

    @Test
    void aDeathDuringAnExchangeEndsItOnEveryRank() {
        forEachSeed(() -> {
            job.deliver(ALL);
            Node victim = job.ranks.get(random.nextInt(job.ranks.size()));

            inAnyOrder(job.ranks, rank -> {
                rank.node.contribute("card");
                if (victim.isListening && random.nextInt(job.ranks.size()) == 0) {
                    victim.kill();
                }
            });
            victim.kill();
            job.deliver(ALL);

            assertThat(job.ranks).filteredOn(rank -> rank != victim).allSatisfy(rank -> {
                assertThat(rank.cards != null || rank.stopCause != null).isTrue();
                assertThat(rank.stopCause != null || rank.heard.containsKey(victim.number))
                        .isTrue();
            });
        });
    }

    @Test
    void aMessageFindsItsTargetInWhatIsLeftOfTheTree() {
        forEachSeed(() -> {
            join();
            inAnyOrder(someOf(job.ranks.subList(0, job.ranks.size() - 1)), ControlNodeTest::leave);
            job.deliver(ALL);
            Node from = shuffled(survivors()).get(0);
            Node to = shuffled(survivors()).get(0);
            ControlMessage question = ControlMessage.of(Kind.PING).addressed(from.number, to.number);
            ControlMessage stall = ControlMessage.of(Kind.STALLED).addressed(from.number, Topology.HUB);

            from.node.route(question);
            from.node.route(stall);
            job.deliver(ALL);

            assertThat(to.delivered).contains(question);
            assertThat((job.hub == null ? survivors().get(0) : job.hub).delivered)
                    .contains(stall);
        });
    }

    @Test
    void theLargestJobJoinsWithTwoMessagesForEachRankAndFewConnections() {
        job = new SimulatedJob(new Topology.Tree(LARGEST), random);

        join();

        List<String> cards =
                job.ranks.stream().map(rank -> "card " + rank.number).toList();
        assertThat(job.ranks).allMatch(rank -> rank.cards.equals(cards));
        assertThat(job.messages).isEqualTo(2 * (LARGEST - 1));
        assertThat(job.ranks).allMatch(rank -> rank.mostConnections <= LOG_OF_LARGEST);
    }

    @Test
    void theLargestJobKeepsFewConnectionsWhileItsUpperRanksGo() {
        job = new SimulatedJob(new Topology.Tree(LARGEST), random);
        join();
        List<Node> gone = Stream.concat(
                        job.ranks.stream().limit(16), IntStream.range(1, 16).mapToObj(i -> job.ranks.get(256 * i)))
                .toList();

        gone.forEach(rank -> {
            if (rank.number % 3 == 0) {
                rank.kill();
            } else {
                leave(rank);
            }
            job.deliver(ALL);
        });

        assertThat(survivors()).hasSize(LARGEST - gone.size()).allMatch(rank -> rank.heard.size() == gone.size());
        // Both ends of a new edge may call, and a departing neighbor overlaps with the next.
        assertThat(job.ranks).allMatch(rank -> rank.mostConnections <= 3 * LOG_OF_LARGEST);
    }
}
