package io.tutti.internal.rma;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.internal.control.Bootstrap;
import io.tutti.internal.control.LocalJob;
import io.tutti.internal.data.LayoutCodec;
import io.tutti.internal.data.Reducer;
import io.tutti.internal.data.Region;
import io.tutti.internal.data.TypeMap;
import io.tutti.internal.rma.RequestFrame.Kind;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.messaging.Meters;
import io.tutti.internal.runtime.messaging.Send;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.progress.WaitCondition;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.op.LongOp;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WindowServerTest {
    private static final Settings SETTINGS = new Settings(Map.of(), Map.of());
    private static final long CONTEXT = 8;
    private static final int MARGIN = 64;
    private static final long[] EDGES = {0, 0, 0, 1, 1, 1, 2, 8, 57, 63, 64, 65, -1, -8, Long.MAX_VALUE, Long.MIN_VALUE
    };
    private static final List<Datatype<?>> TYPES = List.of(
            Datatype.BYTE,
            Datatype.LONG,
            Datatype.DOUBLE_INT,
            Datatype.INT.vector(2, 1, -3),
            Datatype.LONG.indexedBlock(1, 7));

    @Test
    void malformedRequestsNeverWriteOutsideTheWindowOrStopItsServer() {
        byte[] memory = new byte[3 * MARGIN];
        try (Rank rank = Rank.join(Bootstrap.alone(Duration.ofMinutes(1)), SETTINGS)) {
            new WindowSetup(rank, CONTEXT, Members.firstPeers(1), values -> values, new OpenWindows())
                    .over(() -> Region.of(Buffer.of(memory, MARGIN, MARGIN)), () -> 1);
            Random random = new Random(1);
            for (int i = 0; i < 1500; i++) {
                sendRandomRequest(rank, random);
            }
            RequestFrame put = new RequestFrame(64).begin(Kind.PUT, 0);
            put.address(new Extent(0, 1, AtomicType.LONG.type()), new byte[0], 0)
                    .append(42);
            send(rank, RequestFrame.REQUEST_TAG, put.region.slice(0, put.length()));
        }

        assertThat(ByteBuffer.wrap(memory).order(ByteOrder.nativeOrder()).getLong(MARGIN))
                .isEqualTo(42);
        assertThat(Arrays.copyOfRange(memory, 0, MARGIN)).containsOnly(0);
        assertThat(Arrays.copyOfRange(memory, 2 * MARGIN, 3 * MARGIN)).containsOnly(0);
    }

    /** The first of the two values is aligned and needs no guard, so a retry could apply it twice. */
    @Test
    void aRequestWaitsForTheGuardWithoutStoppingItsRank(@TempDir Path directory) {
        try (LocalJob job = new LocalJob(List.of(0), directory);
                Rank rank = Rank.join(job.bootstrap(0), SETTINGS)) {
            OpenWindow window = new WindowSetup(
                            rank, CONTEXT, Members.firstPeers(1), values -> values, new OpenWindows())
                    .allocate(() -> new PartGeometry(32, 1), false);
            window.epochs().lockAll(false);
            MappedStore store = ((MappedTarget) window.epochs().target(0)).store;
            ByteBuffer memory = store.asByteBuffer();
            TypeMap<?> type = TypeMap.of(Datatype.LONG.hindexedBlock(1, 0, 9));
            RequestFrame add = new RequestFrame(256)
                    .begin(Kind.ACCUMULATE, Reducer.of(LongOp.SUM, type).code())
                    .address(new Extent(0, 1, type), LayoutCodec.encode(type), 0)
                    .append(5)
                    .append(7);
            AccumulateLock accumulateLock = new AccumulateLock(store.sync.guardWord(), rank);

            accumulateLock.enter();
            send(rank, RequestFrame.REQUEST_TAG, add.region.slice(0, add.length()));
            assertThat(List.of(memory.getLong(0), memory.getLong(9))).containsOnly(0L);
            accumulateLock.exit();

            assertThat(window.awaitSignal(9, value -> value != 0, 0, Progress.FOREVER))
                    .hasValue(7);
            assertThat(memory.getLong(0)).isEqualTo(5);
        }
    }

    @Test
    void theServerStopsOnceTheSurvivorsHaveClosed(@TempDir Path directory) {
        LocalJob job = new LocalJob(List.of(0, 0), directory);
        CompletableFuture<Rank> joining = CompletableFuture.supplyAsync(
                () -> Rank.join(job.bootstrap(1), SETTINGS), task -> new Thread(task).start());
        try (job;
                Rank survivor = Rank.join(job.bootstrap(0), SETTINGS);
                Rank victim = joining.join()) {
            WindowSetup.Exchange twins = values -> LongStream.concat(LongStream.of(values), LongStream.of(values))
                    .toArray();
            OpenWindow window = new WindowSetup(survivor, CONTEXT, Members.firstPeers(2), twins, new OpenWindows())
                    .dynamic(() -> {});
            job.kill(victim.number(), "the test killed it");
            await(survivor, () -> survivor.messaging().faults().hasFailed(1));
            assertThat(postedReceives(survivor)).isOne();

            window.close(true);

            assertThat(postedReceives(survivor)).isZero();
        }
    }

    private static long postedReceives(Rank rank) {
        return rank.progress().inspect(() -> Meters.postedReceives(rank.messaging()));
    }

    private static void await(Rank rank, WaitCondition condition) {
        rank.progress().inspect(() -> rank.progress().await(condition, Progress.FOREVER));
    }

    private static void sendRandomRequest(Rank rank, Random random) {
        Kind kind = Kind.values()[random.nextInt(8)];
        TypeMap<?> type = TypeMap.of(TYPES.get(random.nextInt(TYPES.size())));
        byte[] layout = type.isPredefined() ? new byte[0] : LayoutCodec.encode(type);
        if (layout.length > 0 && random.nextBoolean()) {
            layout[random.nextInt(layout.length)] = (byte) edge(random);
        }
        RequestFrame request = new RequestFrame(256).begin(kind, random.nextInt(-1, 20));
        request.address(new Extent(edge(random), edge(random), type), layout, edge(random));
        for (int words = random.nextInt(4); words > 0; words--) {
            request.append(random.nextBoolean() ? edge(random) : random.nextLong());
        }
        boolean isCutShort = kind != Kind.LONG_PUT && random.nextInt(8) == 0;
        int length = isCutShort ? random.nextInt(request.length()) : request.length();
        send(rank, RequestFrame.REQUEST_TAG, request.region.slice(0, length));
        if (kind == Kind.LONG_PUT) {
            send(rank, RequestFrame.PAYLOAD_TAG, request.region);
        }
    }

    private static long edge(Random random) {
        return EDGES[random.nextInt(EDGES.length)];
    }

    private static void send(Rank rank, int tag, Region<?> data) {
        rank.progress().enter();
        try {
            Send send = new Send(rank.messaging()).to(CONTEXT, 0, tag, data, true);
            send.start();
            rank.progress().finish(send);
            while (rank.progress().poll() > 0) {
                Thread.onSpinWait();
            }
            assertThat(send.failure()).isNull();
        } finally {
            rank.progress().exit();
        }
    }
}
