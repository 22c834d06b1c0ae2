package io.tutti.internal.tracing.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.tracing.format.RankStatus.Ending;
import io.tutti.internal.tracing.format.RankStatus.Need;
import io.tutti.internal.tracing.format.RankStatus.Wait;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class RankStatusTest {
    /** Users keep traces, so these bytes must always be read as this status. */
    private final byte[] stored = HexFormat.of()
            .parseHex("0000004051689be700064b494c4c45440000000000000384000000010000000000000002"
                    + "000000000000006400000000000003200000000100096261727269657220340000000109");

    private final RankStatus status = new RankStatus(
            Ending.KILLED, 900, List.of(new Wait(2, 100, 800, List.of(new Need("barrier 4", BitSet.valueOf(new long[] {
                0b1001
            }))))));

    @Test
    void keepsItsLayoutAndPassesOverTheRestOfALongerStatus() throws IOException {
        assertThat(status.toBytes()).isEqualTo(stored);
        assertThat(RankStatus.parse(Arrays.copyOf(stored, 200))).contains(status);
    }

    @Test
    void noticesAnyByteThatIsChangedOrMissing() {
        for (int place = 0; place < stored.length; place++) {
            byte[] damaged = stored.clone();
            damaged[place] ^= (byte) 0x81;
            assertThat(RankStatus.parse(damaged)).isEmpty();
            assertThat(RankStatus.parse(Arrays.copyOf(stored, place))).isEmpty();
        }
    }
}
