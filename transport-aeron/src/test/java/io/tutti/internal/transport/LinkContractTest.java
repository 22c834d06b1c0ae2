package io.tutti.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What every kind of link must do. One thread plays all ranks, since no call waits for a peer. */
@ParameterizedClass
@EnumSource(LinkKind.class)
class LinkContractTest {
    private static final int RANKS = 3;

    private final LinkKind kind;
    private final List<End> ends = new ArrayList<>();
    private IpcDriver driver;

    LinkContractTest(LinkKind kind) {
        this.kind = kind;
    }

    @BeforeEach
    void connect(@TempDir Path directory) {
        driver = kind == LinkKind.IPC ? IpcDriver.start(directory, RANKS) : null;
        for (int rank = 0; rank < RANKS; rank++) {
            ends.add(new End(new LinkPlan(
                    rank,
                    Collections.nCopies(RANKS, kind),
                    directory,
                    InetAddress.getLoopbackAddress(),
                    RANKS,
                    Duration.ofSeconds(60))));
        }
        List<String> cards = ends.stream().map(end -> end.links.card()).toList();
        ends.forEach(end -> end.links.connect(cards));
    }

    @AfterEach
    void close() {
        ends.forEach(end -> end.links.close());
        CloseHelper.close(driver);
    }

    @Test
    void framesOfEveryLengthArriveWholeAndInOrder() {
        Link link = ends.get(0).links.to(1);
        int bulk = link.bulkFrameLength();
        int max = Link.MAX_FRAME_LENGTH;
        List<byte[]> frames = IntStream.concat(
                        IntStream.rangeClosed(0, 130), IntStream.of(bulk - 1, bulk, Math.min(max, bulk + 1), max, 1))
                .mapToObj(length -> frame(length, length))
                .toList();

        frames.forEach(frame -> pollUntil(() -> offer(link, frame)));
        pollUntil(() -> ends.get(1).from(0).size() == frames.size());

        assertThat(ends.get(1).from(0)).containsExactlyElementsOf(frames);
        assertThat(ends.get(2).from(0)).isEmpty();
    }

    @Test
    void aPeerThatDoesNotReadPushesBackAndLosesNothing() {
        Link link = ends.get(2).links.to(0);
        pollUntil(() -> offer(link, frame(0, 4000)));
        int sent = 1;
        for (int refusals = 0; refusals < 1000 && sent < 10_000; ) {
            if (offer(link, frame(sent, 4000))) {
                sent++;
            } else {
                refusals++;
                ends.get(2).links.poll(1);
            }
        }
        int total = sent;

        assertThat(total).isLessThan(10_000);
        pollUntil(() -> ends.get(0).from(2).size() == total);
        assertThat(ends.get(0).from(2).get(total - 1)).isEqualTo(frame(total - 1, 4000));
    }

    /** Each end has a thread that blocks with no timer but the links' own, and laps the ring or term many times. */
    @Test
    void aWriterAndAReaderThatBlockWakeEachOther() {
        int count = 3000;
        End writer = ends.get(0);
        End reader = ends.get(1);
        Link link = writer.links.to(1);
        CompletableFuture<Void> reading = CompletableFuture.runAsync(
                () -> reader.blockUntil(() -> reader.from(0).size() == count, false), task -> new Thread(task).start());

        for (int i = 0; i < count; i++) {
            byte[] frame = frame(i, i * 7919 % 9000);
            writer.blockUntil(() -> offer(link, frame), true);
        }
        while (!reading.isDone()) {
            writer.links.poll(1);
        }

        reading.join();
        assertThat(reader.from(0).get(count - 1)).isEqualTo(frame(count - 1, (count - 1) * 7919 % 9000));
    }

    /** A rank's other thread may be blocked, and the socket that would have woken it is empty. */
    @Test
    void framesThatAFlushHasReadForbidBlocking() {
        assumeTrue(kind == LinkKind.UDP);
        Link link = ends.get(0).links.to(1);
        End reader = ends.get(1);
        pollUntil(() -> offer(link, frame(0, 8)));
        pollUntil(() -> reader.from(0).size() == 1);
        Link back = reader.links.to(0);
        pollUntil(() -> offer(back, frame(0, 8)));
        offer(link, frame(1, 8));
        ends.get(0).links.flush();

        // A flush that finds its window full reads the socket, but may not hand over frames.
        while (offer(back, frame(0, 4000))) {
            reader.links.flush();
        }

        assertThat(reader.from(0)).hasSize(1);
        assertThat(reader.links.maxBlockNs()).isZero();
    }

    @Test
    void ranksThatFloodEachOtherGetEverythingThrough() {
        int count = 300;
        int[][] sent = new int[RANKS][RANKS];
        pollUntil(() -> {
            boolean done = true;
            for (int from = 0; from < RANKS; from++) {
                for (int to = 0; to < RANKS; to++) {
                    Link link = ends.get(from).links.to(to);
                    while (from != to && sent[from][to] < count && offer(link, flood(from, to, sent[from][to]))) {
                        sent[from][to]++;
                    }
                    done &= from == to || ends.get(to).from(from).size() == count;
                }
            }
            return done;
        });

        for (int from = 0; from < RANKS; from++) {
            for (int to = 0; to < RANKS; to++) {
                for (int i = 0; from != to && i < count; i++) {
                    assertThat(Arrays.mismatch(ends.get(to).from(from).get(i), flood(from, to, i)))
                            .isEqualTo(-1);
                }
            }
        }
    }

    @Test
    void aRankHasALinkToItself() {
        assertThat(offer(ends.get(1).links.to(1), frame(3, 300))).isTrue();
        ends.get(1).links.poll(1);

        assertThat(ends.get(1).from(1)).containsExactly(frame(3, 300));
    }

    @Test
    void drainedFramesOutliveTheirSender() {
        Link link = ends.get(0).links.to(1);
        pollUntil(() -> offer(link, frame(7, 100)));
        pollUntil(link::isDrained);
        ends.get(0).links.close();

        pollUntil(() -> !ends.get(1).from(0).isEmpty());
        assertThat(ends.get(1).from(0)).containsExactly(frame(7, 100));
    }

    @Test
    void anInterruptedThreadCanOpenAndDriveALink() {
        Link link = ends.get(1).links.to(2);
        Thread.currentThread().interrupt();
        while (!offer(link, frame(1, 8))) {
            ends.forEach(end -> end.links.poll(1));
        }

        assertThat(Thread.interrupted()).isTrue();
        pollUntil(() -> !ends.get(2).from(1).isEmpty());
    }

    @Test
    void onlyRingsShareABoardAndItsCellsComeFreeOnceRead() {
        Links links = ends.get(0).links;
        BroadcastBuffer broadcastBuffer = links.broadcastBuffer();
        assertThat(broadcastBuffer != null).isEqualTo(kind == LinkKind.RING);
        if (broadcastBuffer != null) {
            for (int i = 0; i < BroadcastBuffer.CELLS; i++) {
                fill(broadcastBuffer.claim(5000), frame(i, 5000));
                assertThat(broadcastBuffer.post(links.to(1)) && broadcastBuffer.post(links.to(2)))
                        .isTrue();
            }
            ends.get(1).links.poll(BroadcastBuffer.CELLS);
            assertThat(broadcastBuffer.claim(1)).isEqualTo(Link.FULL);
            ends.get(2).links.poll(BroadcastBuffer.CELLS);
            assertThat(broadcastBuffer.claim(1)).isNotEqualTo(Link.FULL);
            assertThat(ends.get(1).from(0).get(0)).isEqualTo(frame(0, 5000));
            assertThat(ends.get(2).from(0).get(7)).isEqualTo(frame(7, 5000));
        }
    }

    private void pollUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.interrupted()).as("timed out").isFalse();
            ends.forEach(end -> end.links.poll(16));
        }
    }

    private static byte[] flood(int from, int to, int index) {
        return frame(index * 100 + from * 10 + to, index * 7919 % Link.MAX_FRAME_LENGTH);
    }

    private static byte[] frame(int seed, int length) {
        byte[] frame = new byte[length];
        new SplittableRandom(seed).nextBytes(frame);
        return frame;
    }

    private static boolean offer(Link link, byte[] frame) {
        long address = link.claim(frame.length);
        if (address != Link.FULL) {
            fill(address, frame);
            link.commit();
        }
        return address != Link.FULL;
    }

    private static void fill(long address, byte[] frame) {
        new UnsafeBuffer(address, frame.length).putBytes(0, frame);
    }

    private static final class End implements FrameHandler {
        final Map<Integer, List<byte[]>> received = new HashMap<>();
        final Links links;

        End(LinkPlan plan) {
            links = new Links(plan, this);
        }

        void blockUntil(BooleanSupplier condition, boolean needsRoom) {
            for (boolean isDone = condition.getAsBoolean(); !isDone; links.disarm()) {
                assertThat(Thread.interrupted()).as("timed out").isFalse();
                int work = links.arm(needsRoom) + links.poll(1);
                isDone = condition.getAsBoolean();
                if (!isDone && work == 0) {
                    links.block(links.maxBlockNs());
                }
            }
        }

        List<byte[]> from(int peer) {
            return received.computeIfAbsent(peer, key -> new ArrayList<>());
        }

        @Override
        public void onFrame(int peer, long address, int length) {
            byte[] frame = new byte[length];
            new UnsafeBuffer(address, length).getBytes(0, frame);
            from(peer).add(frame);
        }

        @Override
        public void onLinkLost(int peer, String cause) {
            throw new AssertionError("lost rank " + peer + ": " + cause);
        }
    }
}
