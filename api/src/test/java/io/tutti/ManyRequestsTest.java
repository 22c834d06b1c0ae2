package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@link Request#awaitAny} on arrays that are too long to look through in each call. */
class ManyRequestsTest {
    /** A look at all of them in each call would be 45 billion looks, and take longer than any test may. */
    @Test
    void aDrainInAnyOrderReportsEachRequestOnce() {
        int count = 300_000;
        try (Ranks ranks = Ranks.over("ring", 1)) {
            ranks.run(mpi -> {
                Communicator self = mpi.world();
                Buffer<int[]> cell = Buffer.of(new int[1]);
                Request[] requests = new Request[count];
                Arrays.setAll(requests, tag -> self.nonBlocking().receive(cell, 0, tag));
                for (long step = 0; step < count; step++) {
                    int tag = (int) (step * 7919 % count);
                    self.send(cell, 0, tag);
                    assertThat(Request.awaitAny(requests).getAsInt()).isEqualTo(tag);
                }
                assertThat(Request.awaitAny(requests)).isEmpty();
            });
        }
    }

    @Test
    void theProgramMayChangeTheArrayBetweenCalls() {
        try (Ranks ranks = Ranks.over("ring", 1)) {
            ranks.run(mpi -> {
                Communicator self = mpi.world();
                Buffer<int[]> cell = Buffer.of(new int[1]);
                Random random = new Random(3);
                List<Integer> tags =
                        new ArrayList<>(IntStream.range(0, 100).boxed().toList());
                Request[] requests = new Request[tags.size()];
                Arrays.setAll(requests, tag -> self.nonBlocking().receive(cell, 0, tag));
                for (int round = 0; round < 5000; round++) {
                    int index = random.nextInt(requests.length);
                    int other = random.nextInt(4) == 0 ? random.nextInt(requests.length) : index;
                    self.send(cell, 0, tags.get(index));
                    Collections.swap(tags, index, other);
                    Collections.swap(Arrays.asList(requests), index, other);

                    assertThat(round % 2 == 0 ? Request.awaitAny(requests) : Request.testAny(requests))
                            .hasValue(other);
                    assertThat(Request.testAny(requests)).isEmpty();
                    requests[other] = self.nonBlocking().receive(cell, 0, tags.get(other));
                }
                Stream.of(requests).forEach(Request::cancel);
            });
        }
    }
}
