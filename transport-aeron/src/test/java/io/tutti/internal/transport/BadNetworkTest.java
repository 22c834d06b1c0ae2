package io.tutti.internal.transport;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.aeron.protocol.HeaderFlyweight;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.agrona.UnsafeApi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rank 0 sends to rank 1 over UDP, through a relay that drops, reorders and forges. One thread plays all three. */
class BadNetworkTest {
    private static final Duration DEADLINE = Duration.ofSeconds(1);

    private final Random random = new Random(5);
    private final List<Integer> received = new ArrayList<>();
    private final List<Integer> lost = new ArrayList<>();
    private final List<ByteBuffer> seen = new ArrayList<>();
    private final List<Runnable> delayed = new ArrayList<>();
    private final ByteBuffer incoming = ByteBuffer.allocateDirect(65_536);
    private final Links[] ranks = new Links[2];
    private Predicate<ByteBuffer> drops = datagram -> false;
    private boolean reorders;
    private DatagramChannel relay;
    private SocketAddress receiver;
    private SocketAddress sender;
    private int sent;

    @BeforeEach
    void connect(@TempDir Path directory) throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        FrameHandler handler = new FrameHandler() {
            @Override
            public void onFrame(int peer, long address, int length) {
                int number = UnsafeApi.getInt(address);
                received.add(UnsafeApi.getInt(address + length - Integer.BYTES) == number ? number : -1);
            }

            @Override
            public void onLinkLost(int peer, String cause) {
                lost.add(peer);
            }
        };
        List<LinkKind> kinds = List.of(LinkKind.UDP, LinkKind.UDP);
        Arrays.setAll(ranks, rank -> new Links(new LinkPlan(rank, kinds, directory, loopback, 2, DEADLINE), handler));
        relay = DatagramChannel.open().bind(new InetSocketAddress(loopback, 0));
        relay.setOption(StandardSocketOptions.SO_RCVBUF, 4 << 20).configureBlocking(false);
        String card = ranks[1].card();
        int port = card.lastIndexOf(':') + 1;
        receiver = new InetSocketAddress(loopback, Integer.parseInt(card.substring(port)));
        List<String> cards = List.of(
                ranks[0].card(), card.substring(0, port) + relay.socket().getLocalPort());
        Stream.of(ranks).forEach(rank -> rank.connect(cards));
    }

    @AfterEach
    void close() {
        CloseHelper.closeAll(ranks[0], ranks[1], relay);
    }

    @Test
    void lossAndReorderingChangeNothing() {
        drops = datagram -> random.nextInt(20) == 0;
        reorders = true;
        for (int burst = 0; burst < 100; burst++) {
            deliver(1 + random.nextInt(20), 8 + random.nextInt(burst % 2 == 0 ? 100 : 65_000));
        }
        assertThat(lost).isEmpty();
    }

    @Test
    void aLostLastDatagramIsFoundWithoutAeronsHeartbeat() {
        deliver(1, 8);
        AtomicBoolean hasDropped = new AtomicBoolean();
        drops = datagram -> is(HeaderFlyweight.HDR_TYPE_DATA, datagram)
                && (datagram.getInt(0) == 0 ? !isProbe(datagram) : !hasDropped.getAndSet(true));

        deliver(1, 8);

        assertThat(hasDropped).isTrue();
        assertThat(ranks[0].to(1).retransmits()).isPositive();
        assertThat(ranks[1].to(0).retransmits()).isZero();
    }

    @Test
    void aLostStatusIsAskedForAgain() {
        deliver(1, 8);
        AtomicInteger probes = new AtomicInteger();
        drops = datagram -> {
            probes.addAndGet(isProbe(datagram) ? 1 : 0);
            return is(HeaderFlyweight.HDR_TYPE_SM, datagram);
        };
        seen.clear();
        long startNs = System.nanoTime();

        deliver(1, 8);
        pollUntil(() -> probes.get() >= 6);

        pollUntil(() -> count(HeaderFlyweight.HDR_TYPE_SM) >= 6);
        assertThat(count(HeaderFlyweight.HDR_TYPE_SM)).isGreaterThan(periodsSince(startNs, 200));
    }

    @Test
    void aLostSetUpIsRepeatedSoonerThanAeronWould() {
        drops = datagram -> count(HeaderFlyweight.HDR_TYPE_SETUP) <= 6;
        assertThat(ranks[0].to(1).claim(8)).isEqualTo(Link.FULL);
        long startNs = System.nanoTime();

        pollUntil(() -> count(HeaderFlyweight.HDR_TYPE_SETUP) > 6);

        assertThat(count(HeaderFlyweight.HDR_TYPE_SETUP)).isGreaterThan(periodsSince(startNs, 100));
        deliver(1, 8);
    }

    @Test
    void aPartitionLosesNothingIfItHealsAndTheLinkIfItDoesNot() {
        deliver(1, 8);
        long healsNs = System.nanoTime() + DEADLINE.toNanos() / 4;
        drops = datagram -> System.nanoTime() < healsNs;
        deliver(50, 40_000);
        assertThat(lost).isEmpty();

        drops = datagram -> true;
        pollUntil(() -> !ranks[0].to(1).isDrained() && lost.containsAll(List.of(0, 1)));
    }

    @Test
    void ranksThatWakeFromALongPauseBlameNobody() throws InterruptedException {
        deliver(1, 8);
        Thread.sleep(DEADLINE.toMillis() + 200);
        deliver(50, 40_000);
        assertThat(lost).isEmpty();
    }

    /** The forger knows all that a datagram shows, stream and position included, except the key. */
    @Test
    void datagramsWithoutTheKeyAreDroppedAndCounted() {
        deliver(3, 8);
        List<ByteBuffer> real = List.copyOf(seen);
        for (int i = 1; i <= 1000; i++) {
            ByteBuffer forged = copyOf(real.get(random.nextInt(real.size())));
            boolean isData = is(HeaderFlyweight.HDR_TYPE_DATA, forged);
            int keyByte = (isData ? 25 : forged.limit() - 7) + random.nextInt(7);
            forged.put(keyByte, (byte) (forged.get(keyByte) ^ (1 + random.nextInt(255))));
            switch (random.nextInt(4)) {
                case 0 -> random.nextBytes(forged.array());
                case 1 -> forged.limit(random.nextInt(forged.limit()));
                case 2 -> forged.putInt(8, 3 * 64);
                default -> {}
            }
            send(forged, random.nextBoolean() ? receiver : sender);
            int forgeries = i;
            pollUntil(() -> ranks[0].strayDatagrams() + ranks[1].strayDatagrams() == forgeries);
        }
        deliver(3, 8);
    }

    @Test
    void aMalformedDatagramWithTheKeyIsNotFatalEither() {
        deliver(1, 8);
        int[] nonsense = {-1, 3, Integer.MIN_VALUE, Integer.MAX_VALUE};
        for (ByteBuffer real : List.copyOf(seen)) {
            // The offset in the term; in a set-up also the length of a term and the MTU.
            int[] fields = is(HeaderFlyweight.HDR_TYPE_SETUP, real) ? new int[] {8, 28, 32} : new int[] {8};
            for (int field = 0; field < fields.length; field++) {
                for (int value : nonsense) {
                    long before = ranks[1].strayDatagrams();
                    send(copyOf(real).putInt(12, 77).putInt(fields[field], value), receiver);
                    pollUntil(() -> ranks[1].strayDatagrams() > before);
                }
            }
        }
        deliver(1, 8);
    }

    /** Sends frames, and checks that all so far have come whole, once and in order. */
    private void deliver(int frames, int length) {
        Link link = ranks[0].to(1);
        int total = sent + frames;
        pollUntil(() -> {
            for (long frame; sent < total && (frame = link.claim(length)) != Link.FULL; sent++) {
                UnsafeApi.putInt(frame, sent);
                UnsafeApi.putInt(frame + length - Integer.BYTES, sent);
                link.commit();
            }
            return received.size() >= total;
        });
        assertThat(received).isEqualTo(IntStream.range(0, total).boxed().toList());
    }

    private void pollUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.interrupted()).as("timed out").isFalse();
            ranks[0].poll(16);
            try {
                relay();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            ranks[1].poll(16);
        }
    }

    private void relay() throws IOException {
        List<Runnable> overdue = List.copyOf(delayed);
        delayed.clear();
        for (SocketAddress from; (from = relay.receive(incoming.clear())) != null; ) {
            ByteBuffer datagram = copyOf(incoming.flip());
            sender = from.equals(receiver) ? sender : from;
            SocketAddress to = from.equals(receiver) ? sender : receiver;
            if (!reorders) {
                seen.add(datagram);
            }
            if (drops.test(datagram)) {
                continue;
            }
            if (reorders && random.nextInt(4) == 0) {
                delayed.add(0, () -> send(datagram, to));
            } else {
                send(datagram, to);
            }
        }
        overdue.forEach(Runnable::run);
    }

    private void send(ByteBuffer datagram, SocketAddress to) {
        try {
            relay.send(datagram.duplicate(), to);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long count(int type) {
        return seen.stream().filter(datagram -> is(type, datagram)).count();
    }

    /** The most datagrams that a timer of Aeron's can have sent. */
    private static long periodsSince(long startNs, int periodMs) {
        return 1 + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNs) / periodMs;
    }

    private static ByteBuffer copyOf(ByteBuffer datagram) {
        return ByteBuffer.allocate(datagram.limit())
                .order(LITTLE_ENDIAN)
                .put(datagram.duplicate())
                .flip();
    }

    private static boolean is(int type, ByteBuffer datagram) {
        return datagram.getShort(HeaderFlyweight.TYPE_FIELD_OFFSET) == type;
    }

    private static boolean isProbe(ByteBuffer datagram) {
        return is(HeaderFlyweight.HDR_TYPE_DATA, datagram) && datagram.get(24) == (byte) SendEndpoint.PROBE;
    }
}
