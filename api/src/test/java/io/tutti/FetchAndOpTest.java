package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.op.IntOp;
import io.tutti.op.LongOp;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;

/** A get-accumulate of one integer on mapped memory, which has a short path of its own. */
@SuppressWarnings("try")
class FetchAndOpTest {
    @Test
    void itAddsExchangesAndGetsInAnyBuffer() {
        try (Mpi mpi = Mpi.init();
                Window<long[]> longs = mpi.world().windows().allocate(Datatype.LONG, 2);
                Window<int[]> ints = mpi.world().windows().allocate(Datatype.INT, 2);
                Epoch first = longs.lockAll();
                Epoch second = ints.lockAll()) {
            long[] old = {9, 9, 9};
            longs.getAccumulate(Buffer.of(new long[] {-5}), Buffer.of(old, 0, 1), 0, 1, LongOp.SUM);
            longs.getAccumulate(Buffer.of(new long[] {1L << 40}), Buffer.of(old, 1, 1), 0, 1, LongOp.REPLACE);
            longs.getAccumulate(Buffer.of(new long[] {3}), Buffer.of(old, 2, 1), 0, 1, LongOp.NO_OP);
            assertThat(old).containsExactly(0, -5, 1L << 40);
            assertThat(longs.longs().get(0, 1)).isEqualTo(1L << 40);

            ByteBuffer swapped = ByteBuffer.allocateDirect(Integer.BYTES).order(ByteOrder.BIG_ENDIAN);
            Buffer<int[]> into = Buffer.of(swapped.asIntBuffer());
            ints.getAccumulate(Buffer.of(new int[] {-258}), into, 0, 0, IntOp.SUM);
            ints.getAccumulate(Buffer.of(new int[] {1}), into, 0, 0, IntOp.SUM);
            assertThat(swapped.getInt(0)).isEqualTo(-258);
            assertThat(ints.ints().get(0, 0)).isEqualTo(-257);
            assertThat(ints.ints().get(0, 1)).isZero();
        }
    }
}
