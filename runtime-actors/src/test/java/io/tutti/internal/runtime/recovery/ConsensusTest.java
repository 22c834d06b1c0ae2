package io.tutti.internal.runtime.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Runs whole agreements without I/O, in a seeded order of deliveries, crashes, closes and news. */
class ConsensusTest {

    @Property(tries = 2000, seed = "7")
    void allDecideAlikeWhoeverDiesOrClosesWhenever(@ForAll long seed) {
        new Simulation(new Random(seed)).run();
    }

    @Property(tries = 500, seed = "8")
    void aDamagedVoteIsRefusedOrReadButNeverThrows(@ForAll long seed) {
        Random random = new Random(seed);
        Supplier<BitSet> set =
                () -> BitSet.valueOf(random.longs(random.nextInt(3)).toArray());
        Vote vote = new Vote(Vote.Step.DECIDE, new Ballot(random.nextLong(), set.get(), set.get(), set.get()));
        byte[] bytes = vote.encode();
        assertThat(Vote.decode(bytes)).isEqualTo(vote);

        assertThat(Vote.decode(Arrays.copyOf(bytes, random.nextInt(bytes.length))))
                .isNull();
        assertThat(Vote.decode(Arrays.copyOf(bytes, bytes.length + 1))).isNull();
        bytes[random.nextInt(bytes.length)] ^= (byte) (1 + random.nextInt(255));
        assertThat(Vote.decode(bytes)).isNotEqualTo(vote);
    }

    private static final class Simulation {
        /** In a channel: the news that its sender has closed, which follows its votes. */
        private static final Vote CLOSED = new Vote(Vote.Step.FORGET, null);

        private final Random random;
        private final int size;
        private final Consensus[] members;
        private final Ballot[] decisions;
        private final List<Queue<Vote>> channels = new ArrayList<>();
        private final BitSet crashed = new BitSet();
        private final BitSet closed = new BitSet();

        /** For each member, whose end it has heard of. */
        private final BitSet[] heard;

        Simulation(Random random) {
            this.random = random;
            size = 1 + random.nextInt(6);
            members = new Consensus[size];
            decisions = new Ballot[size];
            heard = Stream.generate(BitSet::new).limit(size).toArray(BitSet[]::new);
            Stream.generate(ArrayDeque<Vote>::new).limit((long) size * size).forEach(channels::add);
        }

        void run() {
            int crashOneIn = 4 << random.nextInt(5);
            boolean closesOnReturn = random.nextBoolean();
            for (List<Runnable> events; !(events = possibleEvents()).isEmpty(); ) {
                events.get(random.nextInt(events.size())).run();
                for (int member : living()) {
                    decisions[member] = members[member] == null ? null : members[member].decision();
                    if (random.nextInt(decisions[member] != null && closesOnReturn ? 2 : 400) == 0) {
                        close(member);
                    }
                }
                int[] living = living();
                if (living.length > 1 && random.nextInt(crashOneIn) == 0) {
                    crashed.set(living[random.nextBoolean() ? 0 : random.nextInt(living.length)]);
                }
            }
            check();
        }

        private void check() {
            assertThat(Stream.of(decisions).filter(Objects::nonNull).distinct()).hasSizeLessThan(2);
            for (int member : living()) {
                assertThat(members[member].isFinished()).isTrue();
                Ballot decision = decisions[member];
                assertThat(decision.failed().stream()).allMatch(crashed::get);
                assertThat(decision.closed().stream()).allMatch(closed::get);
                // Each member clears its own bit, so the flags show who was counted.
                assertThat(IntStream.range(0, size))
                        .allMatch(other -> (decision.flags() >> other & 1) == 0
                                || decision.gone().get(other));
            }
        }

        private List<Runnable> possibleEvents() {
            List<Runnable> events = new ArrayList<>();
            for (int to : living()) {
                if (members[to] == null) {
                    events.add(() -> start(to));
                }
                IntStream.range(0, size).filter(from -> !heard[to].get(from)).forEach(from -> {
                    // A verdict overtakes the votes that are still on their way.
                    if (crashed.get(from)) {
                        events.add(() -> hear(to, from));
                    }
                    Vote next = channel(from, to).peek();
                    if (next == CLOSED) {
                        events.add(() -> hear(to, from));
                    } else if (next != null && members[to] != null) {
                        events.add(
                                () -> members[to].onVote(from, channel(from, to).remove()));
                    }
                });
            }
            return events;
        }

        private void start(int member) {
            Ballot own = new Ballot(~(1L << member), known(member, crashed), known(member, closed), new BitSet());
            members[member] = new Consensus(
                    member, size, own, (to, vote) -> channel(member, to).add(Vote.decode(vote.encode())));
            members[member].advance();
        }

        private BitSet known(int member, BitSet ended) {
            BitSet known = (BitSet) ended.clone();
            known.and(heard[member]);
            return known;
        }

        private void hear(int member, int ended) {
            heard[member].set(ended);
            if (members[member] != null) {
                members[member].onGone(ended, crashed.get(ended));
            }
        }

        private void close(int member) {
            closed.set(member);
            IntStream.range(0, size).forEach(to -> channel(member, to).add(CLOSED));
        }

        private Queue<Vote> channel(int from, int to) {
            return channels.get(from * size + to);
        }

        private int[] living() {
            return IntStream.range(0, size)
                    .filter(member -> !crashed.get(member) && !closed.get(member))
                    .toArray();
        }
    }
}
