package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** Checks matching against two plain lists. */
class MatchingTest {
    private static final int SENDERS = 2;
    private static final int TAGS = 3;
    private static final int FENCE = TAGS;
    private static Ranks ranks;
    private static final Communicator[] WORLDS = new Communicator[SENDERS];

    /** A message, or the pattern of a receive. Its number is its place in the script. */
    private record Step(int number, int source, int tag) {
        boolean accepts(Step message) {
            return (source < 0 || source == message.source) && (tag < 0 || tag == message.tag);
        }
    }

    @BeforeContainer
    static void start() {
        ranks = Ranks.over("ring", SENDERS);
        ranks.run(mpi -> WORLDS[mpi.world().rank()] = mpi.world());
    }

    @AfterContainer
    static void stop() {
        ranks.close();
    }

    /** One thread acts for both ranks, so the order in which things reach rank 0 is that of the script. */
    @Property(tries = 100, seed = "20240229")
    void eachMessageGoesToTheOldestReceiveThatFits(@ForAll @Size(max = 60) List<@IntRange(max = 23) Integer> script) {
        List<Communicator> ends = Stream.of(WORLDS).map(Communicator::duplicate).toList();
        List<Step> waiting = new ArrayList<>();
        List<Step> posted = new ArrayList<>();
        int[] expected = new int[script.size() + 1];
        int[] got = new int[script.size() + 1];
        RequestScope receives = ends.get(0).requests();
        for (int number = 1; number <= script.size(); number++) {
            int code = script.get(number - 1);
            if (code < 12) {
                Step message = new Step(number, code % SENDERS, code % TAGS);
                ends.get(message.source).send(Checks.one(number), 0, message.tag);
                WORLDS[message.source].send(Buffer.empty(), 0, FENCE);
                WORLDS[0].receive(Buffer.empty(), message.source, FENCE);
                waiting.add(message);
            } else {
                int source = code % 3 == SENDERS ? Communicator.ANY_SOURCE : code % 3;
                Step receive = new Step(number, source, code % 4 == TAGS ? Communicator.ANY_TAG : code % 4);
                receives.receive(Buffer.of(got, number, 1), receive.source, receive.tag);
                posted.add(receive);
            }
            matchOne(posted, waiting, expected);
        }
        receives.cancel();
        ends.forEach(Communicator::close);
        assertThat(got).isEqualTo(expected);
    }

    private static void matchOne(List<Step> posted, List<Step> waiting, int[] expected) {
        for (Step receive : posted) {
            for (Step message : waiting) {
                if (receive.accepts(message)) {
                    expected[receive.number] = message.number;
                    posted.remove(receive);
                    waiting.remove(message);
                    return;
                }
            }
        }
    }
}
