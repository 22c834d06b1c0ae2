package io.tutti.internal.transport;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.aeron.protocol.HeaderFlyweight;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.agrona.UnsafeApi;

/** Ranks that send to rank 0 over UDP, through a relay that drops, delays and reorders. One thread plays them all. */
final class RelayedRanks implements AutoCloseable {
    static final Duration DEADLINE = Duration.ofSeconds(1);

    /** A datagram on its way to a rank. */
    record Datagram(ByteBuffer bytes, int to) {
        int length() {
            return bytes.limit();
        }

        boolean isData() {
            return bytes.getInt(0) > 0 && type() == HeaderFlyweight.HDR_TYPE_DATA;
        }

        int type() {
            return bytes.getShort(HeaderFlyweight.TYPE_FIELD_OFFSET);
        }

        Datagram copy() {
            return new Datagram(
                    ByteBuffer.allocate(length())
                            .order(LITTLE_ENDIAN)
                            .put(bytes.duplicate())
                            .flip(),
                    to);
        }
    }

    final Links[] ranks;
    final List<Datagram> seen = new ArrayList<>();
    final List<String> complaints = new ArrayList<>();

    /** The datagrams that the relay has yet to pass on. */
    final Deque<Datagram> queue = new ArrayDeque<>();

    Predicate<Datagram> drops = datagram -> false;
    Predicate<Datagram> overtakes = datagram -> false;

    /** Says whether the oldest datagram may go on now. */
    Predicate<Datagram> passes = datagram -> true;

    private final DatagramChannel[] relays;
    private final InetSocketAddress[] addresses;
    private final int[] sent;
    private final int[] received;
    private final ByteBuffer incoming = ByteBuffer.allocateDirect(65_536);

    RelayedRanks(Path directory, int size, int maxDatagramLength, boolean isEncrypted) throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        ranks = new Links[size];
        relays = new DatagramChannel[size];
        addresses = new InetSocketAddress[size];
        sent = new int[size];
        received = new int[size];
        List<LinkKind> kinds = Collections.nCopies(size, LinkKind.UDP);
        List<String> cards = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            ranks[rank] = new Links(
                    new LinkPlan(rank, kinds, directory, loopback, size, DEADLINE, List.of(), isEncrypted),
                    new Handler());
            relays[rank] = DatagramChannel.open().bind(new InetSocketAddress(loopback, 0));
            relays[rank].setOption(StandardSocketOptions.SO_RCVBUF, 4 << 20).configureBlocking(false);
            UdpCard card = UdpCard.parse(ranks[rank].card().substring("-,-,".length()));
            addresses[rank] = card.address();
            InetSocketAddress relay = (InetSocketAddress) relays[rank].getLocalAddress();
            cards.add("-,-,"
                    + new UdpCard(card.key(), card.keyMaterial(), maxDatagramLength, card.maxTermLength(), relay)
                            .word());
        }
        Stream.of(ranks).forEach(rank -> rank.connect(cards));
    }

    /** Has every other rank send frames to rank 0, and checks that all have come whole, once and in order. */
    void deliver(int frames, int length) {
        int total = sent[1] + frames;
        pollUntil(() -> IntStream.range(1, ranks.length)
                        .filter(rank -> !offer(rank, total, length))
                        .count()
                == 0);
    }

    private boolean offer(int rank, int total, int length) {
        Link link = ranks[rank].to(0);
        for (long frame; sent[rank] < total && (frame = link.claim(length)) != Link.FULL; sent[rank]++) {
            UnsafeApi.setMemory(frame, length, (byte) 'x');
            UnsafeApi.putInt(frame, sent[rank]);
            UnsafeApi.putInt(frame + length - Integer.BYTES, sent[rank]);
            link.commit();
        }
        return received[rank] == total;
    }

    long dropped() {
        return Stream.of(ranks).mapToLong(Links::strayDatagrams).sum();
    }

    void pollUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.interrupted()).as("timed out").isFalse();
            Stream.of(ranks).forEach(rank -> rank.poll(16));
            try {
                relay();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    void pollFor(Duration time) {
        long endNs = System.nanoTime() + time.toNanos();
        pollUntil(() -> System.nanoTime() - endNs > 0);
    }

    private void relay() throws IOException {
        for (int to = 0; to < ranks.length; to++) {
            while (relays[to].receive(incoming.clear()) != null) {
                Datagram datagram = new Datagram(incoming.flip(), to).copy();
                seen.add(datagram);
                if (!drops.test(datagram)) {
                    Consumer<Datagram> enqueue = overtakes.test(datagram) ? queue::addFirst : queue::addLast;
                    enqueue.accept(datagram);
                }
            }
        }
        while (!queue.isEmpty() && passes.test(queue.element())) {
            inject(queue.remove());
        }
    }

    void inject(Datagram datagram) {
        try {
            relays[0].send(datagram.bytes().duplicate(), addresses[datagram.to()]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        CloseHelper.closeAll(ranks);
        CloseHelper.closeAll(relays);
    }

    private final class Handler implements FrameHandler {
        @Override
        public void onFrame(int peer, long address, int length) {
            int[] numbers = {UnsafeApi.getInt(address), UnsafeApi.getInt(address + length - Integer.BYTES)};
            assertThat(numbers).containsOnly(received[peer]++);
        }

        @Override
        public void onLinkLost(int peer, String cause) {
            complaints.add("lost " + peer);
        }

        @Override
        public void onLinkSilent(int peer, String diagnosis) {
            complaints.add(diagnosis);
        }
    }
}
