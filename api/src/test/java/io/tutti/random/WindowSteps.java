package io.tutti.random;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Epoch;
import io.tutti.Group;
import io.tutti.Window;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.op.LongOp;
import java.util.List;

/** Steps that make a window, and access it between other steps. A part has a counter and then the data. */
final class WindowSteps {
    private static final int COUNTER = 0;
    private static final int DATA = 1;

    private enum Access {
        FENCED_PUT,
        POSTED_PUT,
        SIGNALLED_PUT,
        LOCKED_ACCUMULATE,
        INCREMENT
    }

    private WindowSteps() {}

    static Step window(Generator choose) {
        Window.Flavor flavor =
                choose.oneOf(List.of(Window.Flavor.CREATED, Window.Flavor.ALLOCATED, Window.Flavor.SHARED));
        int count = choose.payload().count();
        List<Step> body = choose.steps(3, next -> next.oneIn(4) ? next.step() : access(next, count));
        int late = choose.rank();
        int pauseMicros = choose.pauseMicros();
        return new Step(
                "in a window, %s, that rank %d closes %d us late".formatted(flavor, late, pauseMicros), body, self -> {
                    Window<long[]> outer = self.window;
                    try (Window<long[]> window = open(self, flavor, DATA + count)) {
                        self.window = window;
                        window.setErrorHandler(self.errorHandler());
                        // A rank that has no window could not close it.
                        self.ranks.barrier();
                        self.run(body);
                        self.pause(late, pauseMicros);
                        self.checkpoint();
                    }
                    self.window = outer;
                });
    }

    private static Window<long[]> open(Member self, Window.Flavor flavor, int count) {
        if (flavor == Window.Flavor.CREATED) {
            return self.ranks.windows().create(Buffer.of(new long[count]));
        }
        return flavor == Window.Flavor.SHARED && self.execution.program.layout().isOneNode()
                ? self.ranks.windows().allocateShared(Datatype.LONG, count)
                : self.ranks.windows().allocate(Datatype.LONG, count);
    }

    private static Step access(Generator choose, int count) {
        Access access = choose.oneOf(Access.class);
        Payload data = choose.payload(count);
        return new Step(access + " of " + data, self -> {
            Window<long[]> window = self.window;
            window.fence();
            window.put(Buffer.of(new long[DATA + count]), self.rank, 0);
            window.fence(Window.Assertion.NO_SUCCEED);
            write(self, access, data);
            // An epoch also ends when an exception leaves it, so only a further fence shows that all have written.
            window.fence();
            long[] got = new long[count];
            long[] counter = new long[1];
            window.get(Buffer.of(got), self.neighbor(1), DATA);
            window.get(Buffer.of(counter), self.neighbor(1), COUNTER);
            self.checkpoint();
            window.fence(Window.Assertion.NO_SUCCEED);
            switch (access) {
                case LOCKED_ACCUMULATE -> data.checkSum(got, self.size);
                case INCREMENT -> assertThat(counter).containsExactly(self.size);
                default -> data.check(got, self.rank);
            }
        });
    }

    @SuppressWarnings("try")
    private static void write(Member self, Access access, Payload data) {
        Window<long[]> window = self.window;
        Buffer<long[]> own = data.buffer(self.rank);
        int next = self.neighbor(1);
        switch (access) {
            case FENCED_PUT -> {
                try (Epoch epoch = window.fenced()) {
                    self.checkpoint();
                    window.put(own, next, DATA);
                }
            }
            case POSTED_PUT -> {
                Group all = window.group();
                try (Epoch exposure = window.post(all.include(self.neighbor(-1)));
                        Epoch epoch = window.start(all.include(next))) {
                    self.checkpoint();
                    window.put(own, next, DATA);
                }
            }
            case SIGNALLED_PUT -> {
                try (Epoch epoch = window.lockAll()) {
                    self.checkpoint();
                    window.putAndSignal(own, next, DATA, COUNTER, Window.Signal.ADD, 1);
                    assertThat(window.awaitSignal(self.neighbor(-1), COUNTER, value -> value != 0))
                            .isOne();
                }
            }
            case LOCKED_ACCUMULATE, INCREMENT -> {
                for (int target = 0; target < self.size; target++) {
                    try (Epoch epoch = window.lockExclusive(target)) {
                        self.checkpoint();
                        if (access == Access.INCREMENT) {
                            assertThat(window.longs().increment(target, COUNTER))
                                    .isBetween(0L, self.size - 1L);
                        } else {
                            window.accumulate(own, target, DATA, LongOp.SUM);
                        }
                    }
                }
            }
        }
    }
}
