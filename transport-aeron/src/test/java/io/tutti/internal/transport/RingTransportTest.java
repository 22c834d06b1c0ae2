package io.tutti.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;
import org.agrona.UnsafeApi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RingTransportTest {
    private static final int RANKS = 70;

    private final List<String> frames = new ArrayList<>();
    private final List<RingTransport> ranks = new ArrayList<>();
    private final List<Link> toRank3 = new ArrayList<>();
    private Doorbells doorbells;

    @BeforeEach
    void connect(@TempDir Path directory) throws IOException {
        doorbells = new Doorbells(directory.resolve("doorbells"), RANKS);
        SharedMemory memory = new SharedMemory(directory, List.of());
        FrameHandler handler = new FrameHandler() {
            @Override
            public void onFrame(int peer, long address, int length) {
                frames.add(peer + ": " + length + " ending in " + UnsafeApi.getByte(address + length - 1));
            }

            @Override
            public void onLinkLost(int peer, String cause) {}
        };
        List<LinkKind> kinds = Collections.nCopies(RANKS, LinkKind.RING);
        for (int rank = 0; rank < RANKS; rank++) {
            LinkPlan plan =
                    new LinkPlan(rank, kinds, directory, InetAddress.getLoopbackAddress(), RANKS, Duration.ZERO);
            ranks.add(new RingTransport(plan, memory, 32 * 1024, doorbells, handler));
        }
        for (int rank = 0; rank < RANKS; rank++) {
            toRank3.add(
                    rank == 3 ? null : ranks.get(rank).connect(3, ranks.get(3).card()));
            if (rank != 3) {
                ranks.get(3).connect(rank, ranks.get(rank).card());
            }
        }
    }

    @AfterEach
    void close() {
        CloseHelper.closeAll(ranks);
        doorbells.close();
    }

    @Test
    void aPollReadsOnlyTheRingsThatAreInUse() {
        assertThat(ranks.get(3).poll(1) + ranks.get(3).polledRings()).isZero();
        for (int round = 0; round < 2; round++) {
            frames.clear();
            IntStream.range(0, RANKS).filter(rank -> rank != 3).forEach(rank -> send(rank, 8));
            ranks.get(3).poll(1);
            assertThat(frames).hasSize(RANKS - 1).doesNotHaveDuplicates().contains("69: 8 ending in 69");

            IntStream.range(0, 10_000).forEach(poll -> ranks.get(3).poll(1));
            assertThat(ranks.get(3).polledRings()).isEqualTo(4);
        }
    }

    @Test
    void theSmallestRingTakesTheLongestFrameWhereverItWraps() {
        for (int filler = 1; filler < 16_000; filler += 131) {
            for (int length : new int[] {filler, Link.MAX_FRAME_LENGTH}) {
                frames.clear();
                send(5, length);
                IntStream.range(0, 3).forEach(poll -> ranks.get(3).poll(16));
                assertThat(frames).containsExactly("5: " + length + " ending in 5");
            }
        }
    }

    private void send(int from, int length) {
        long frame = toRank3.get(from).claim(length);
        assertThat(frame).isNotEqualTo(Link.FULL);
        UnsafeApi.putByte(frame + length - 1, (byte) from);
        toRank3.get(from).commit();
    }
}
