package io.tutti.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.aeron.protocol.HeaderFlyweight;
import io.tutti.internal.transport.RelayedRanks.Datagram;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.agrona.UnsafeApi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** UDP links on networks that lose, delay, reorder and forge. */
class BadNetworkTest {
    private static final int ETHERNET = 1472;
    private static final int JUMBO = 8972;

    private final Random random = new Random(5);
    private RelayedRanks net;

    @TempDir
    Path directory;

    private void connect(int size, int maxDatagramLength, boolean isEncrypted) throws IOException {
        net = new RelayedRanks(directory, size, maxDatagramLength, isEncrypted);
    }

    @AfterEach
    void close() {
        net.close();
    }

    @ParameterizedTest
    @CsvSource({"1472, false", "1472, true", "65000, false", "8972, true"})
    void lossAndReorderingChangeNothing(int maxDatagramLength, boolean isEncrypted) throws IOException {
        connect(2, maxDatagramLength, isEncrypted);
        net.drops = datagram -> random.nextInt(20) == 0;
        net.overtakes = datagram -> random.nextInt(4) == 0;
        for (int burst = 0; burst < 60; burst++) {
            net.deliver(1 + random.nextInt(20), 8 + random.nextInt(burst % 2 == 0 ? 100 : 16_000));
        }
        assertThat(net.complaints).isEmpty();
        assertThat(net.seen).allMatch(datagram -> datagram.length() <= maxDatagramLength);
    }

    @Test
    void aLostLastDatagramIsSentAgainOnceAndThenTheLinkIsSilent() throws IOException {
        connect(2, ETHERNET, false);
        net.deliver(1, 8);
        AtomicBoolean hasDropped = new AtomicBoolean();
        net.drops = datagram -> datagram.isData() && !hasDropped.getAndSet(true);

        net.deliver(1, 8);
        net.pollUntil(() -> !net.ranks[1].to(0).awaitsAnswer());
        net.pollFor(Duration.ofMillis(100));
        net.seen.clear();
        net.pollFor(Duration.ofMillis(300));

        assertThat(net.ranks[1].to(0).retransmits()).isEqualTo(1);
        assertThat(net.seen).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {HeaderFlyweight.HDR_TYPE_SETUP, HeaderFlyweight.HDR_TYPE_SM, HeaderFlyweight.HDR_TYPE_NAK})
    void lostControlFramesAreRepeated(int type) throws IOException {
        connect(2, ETHERNET, false);
        AtomicInteger count = new AtomicInteger();
        net.drops = datagram -> datagram.type() == type
                ? count.incrementAndGet() % 4 != 0
                : datagram.isData() && random.nextInt(50) == 0;

        net.deliver(500, 1400);

        assertThat(count).hasValueGreaterThanOrEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource({"1472, 1472, false", "1372, 1344, false", "1232, 1216, true"})
    void aPathThatDropsLongDatagramsInSilenceIsGivenShorterOnes(int limit, int found, boolean isEncrypted)
            throws IOException {
        connect(2, JUMBO, isEncrypted);
        net.drops = datagram -> datagram.length() > limit;

        net.deliver(40, 16_000);

        assertThat(net.ranks[1].to(0).bulkFrameLength()).isBetween(found - 96, found - 32);
    }

    /** The relay passes a datagram in 20 us and holds 100, like a slow link with a short queue. */
    @Test
    void sendersThatShareASlowLinkResendLittle() throws IOException {
        connect(5, ETHERNET, false);
        AtomicLong nextNs = new AtomicLong(System.nanoTime());
        net.passes = datagram -> {
            boolean isFree = System.nanoTime() - nextNs.get() > 0;
            nextNs.set(isFree ? System.nanoTime() + 20_000 : nextNs.get());
            return isFree;
        };
        AtomicInteger lost = new AtomicInteger();
        net.drops = datagram -> net.queue.size() >= 100 && datagram.isData() && lost.incrementAndGet() > 0;

        net.deliver(2000, 1440);

        long resent = IntStream.range(1, 5)
                .mapToLong(rank -> net.ranks[rank].to(0).retransmits())
                .sum();
        assertThat(resent).isPositive().isLessThanOrEqualTo(lost.get()).isLessThan(4 * 2000 / 10);
    }

    @Test
    void aPartitionLosesNothingAndLeavesTheVerdictToOthers() throws IOException {
        connect(2, ETHERNET, false);
        net.deliver(1, 8);
        long healsNs = System.nanoTime() + RelayedRanks.DEADLINE.toNanos() * 5 / 4;
        net.drops = datagram -> System.nanoTime() - healsNs < 0;

        net.deliver(50, 16_000);

        assertThat(net.complaints).isEmpty();
    }

    @Test
    void aHostThatNeverAnswersIsNamedWithItsPort() throws IOException {
        connect(2, ETHERNET, false);
        net.drops = datagram -> true;
        Link link = net.ranks[1].to(0);

        net.pollUntil(() -> link.claim(8) == Link.FULL && net.complaints.size() == 2);

        assertThat(net.complaints).containsExactly("lost 0", link.diagnosis());
        assertThat(link.diagnosis()).matches("127.0.0.1 port \\d+ gets no answer over UDP from 127.0.0.1 port \\d+.*");
    }

    /** The forger knows all that a datagram shows, stream and position included, except the key. */
    @Test
    void datagramsWithoutTheKeyAreDroppedAndCounted() throws IOException {
        connect(2, ETHERNET, false);
        net.deliver(1, 8);
        List<Datagram> real = List.copyOf(net.seen);
        for (int i = 1; i <= 1000; i++) {
            Datagram forged = real.get(random.nextInt(real.size())).copy();
            ByteBuffer bytes = forged.bytes();
            int keyByte = (forged.isData() ? 25 : bytes.limit() - 7) + random.nextInt(7);
            bytes.put(keyByte, (byte) (bytes.get(keyByte) ^ (1 + random.nextInt(255))));
            switch (random.nextInt(4)) {
                case 0 -> random.nextBytes(bytes.array());
                case 1 -> bytes.limit(random.nextInt(bytes.limit()));
                case 2 -> bytes.putInt(8, 3 * 64);
                default -> {}
            }
            net.inject(forged);
            int forgeries = i;
            net.pollUntil(() -> net.dropped() == forgeries);
        }
        net.deliver(3, 8);
    }

    @Test
    void aMalformedDatagramWithTheKeyIsNotFatalEither() throws IOException {
        connect(2, ETHERNET, false);
        net.deliver(1, 8);
        for (Datagram real : List.copyOf(net.seen)) {
            // The offset in the term; in a set-up also the length of a term and the MTU; in data its own length.
            int[] fields = real.type() == HeaderFlyweight.HDR_TYPE_SETUP ? new int[] {8, 28, 32} : new int[] {8, 0};
            for (int field = 0; real.to() == 0 && field < fields.length; field++) {
                for (int value : new int[] {-1, 3, Integer.MIN_VALUE, Integer.MAX_VALUE}) {
                    long before = net.dropped();
                    Datagram malformed = real.copy();
                    malformed.bytes().putInt(fields[field], value);
                    net.inject(malformed);
                    net.pollUntil(() -> net.dropped() > before);
                }
            }
        }
        net.deliver(1, 8);
    }

    @Test
    void encryptedDatagramsShowNoDataAndNeverRepeatANonce() throws IOException {
        connect(2, ETHERNET, true);
        net.drops = datagram -> random.nextInt(30) == 0;

        net.deliver(100, 5000);

        assertThat(net.ranks[1].to(0).retransmits()).isPositive();
        assertThat(net.seen)
                .noneMatch(datagram ->
                        new String(datagram.bytes().array(), StandardCharsets.ISO_8859_1).contains("xxxxxxxx"));
        assertThat(net.seen.stream()
                        .filter(datagram -> datagram.bytes().getInt(Datagrams.PIECE_OFFSET) == 0)
                        .map(datagram -> datagram.to() + " " + datagram.bytes().getLong(Datagrams.PIECE_NUMBER)))
                .doesNotHaveDuplicates();
    }

    @Test
    void anEncryptedDatagramThatIsReplayedOrAlteredAnywhereIsDroppedAndCounted() throws IOException {
        connect(2, ETHERNET, true);
        net.deliver(3, 8);
        net.pollUntil(() -> !net.ranks[1].to(0).awaitsAnswer());
        for (Datagram replayed : List.copyOf(net.seen)) {
            long before = net.dropped();
            net.inject(replayed);
            net.pollUntil(() -> net.dropped() > before);
        }

        net.seen.clear();
        net.drops = datagram -> true;
        Link link = net.ranks[1].to(0);
        // Rank 0's handler would fail on this frame.
        UnsafeApi.putLong(link.claim(8), -1);
        link.commit();
        net.pollUntil(() -> !net.seen.isEmpty());
        Datagram original = net.seen.get(0);
        long before = net.dropped();
        for (int index = 0; index < original.length(); index++) {
            Datagram altered = original.copy();
            altered.bytes().put(index, (byte) (altered.bytes().get(index) ^ 1));
            net.inject(altered);
        }
        net.pollUntil(() -> net.dropped() - before >= original.length());
    }
}
