package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The base of tests that run on every link, over mapped memory and over the program's own. */
@ParameterizedClass
@ValueSource(strings = {"ring", "ipc", "udp", "mixed"})
abstract class OnWindows {
    static final int RANKS = 3;
    static Ranks job;

    @Parameter
    String links;

    @BeforeParameterizedClassInvocation
    static void start(String links) {
        job = links.equals("mixed") ? Ranks.onNodes(0, 0, 1) : Ranks.over(links, RANKS);
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        job.close();
    }

    interface Program<A> {
        void run(Communicator world, Window<A> window, int next) throws Exception;
    }

    /** Runs a program on an allocated window, and then on one over an array. */
    static <A> void onWindows(Datatype<A> type, int count, Program<A> program) {
        job.run(mpi -> {
            Communicator world = mpi.world();
            int next = (world.rank() + 1) % RANKS;
            try (Window<A> window = world.windows().allocate(type, count)) {
                program.run(world, window, next);
            }
            long[] memory = new long[(int) (count * type.extent() + 7) / 8];
            try (Window<A> window = world.windows().create(Buffer.untyped(memory, 0, count, type))) {
                program.run(world, window, next);
            }
        });
    }

    static void assertFails(ErrorClass expected, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        MpiException.class,
                        e -> assertThat(e.errorClass()).as(e.getMessage()).isEqualTo(expected));
    }

    static long[] read(Window<long[]> window, int rank, int count) {
        long[] values = new long[count];
        window.get(Buffer.of(values), rank, 0);
        window.flush(rank);
        return values;
    }

    static Buffer<long[]> longs(long... values) {
        return Buffer.of(values);
    }
}
