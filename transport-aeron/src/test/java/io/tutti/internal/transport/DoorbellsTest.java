package io.tutti.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoorbellsTest {
    private static final int WAITER = 0;
    private static final int ROUNDS = 1_000_000;
    private static final long MAX_RACE_NS = TimeUnit.SECONDS.toNanos(3);

    // Each on a cache line of its own.
    private static final int DATA = 32;
    private static final int STARTED = 64;
    private static final int RUNG = 96;
    private static final int SLOW = 128;

    private final AtomicIntegerArray words = new AtomicIntegerArray(192);
    private LinkSelector selector;
    private Doorbells waiter;
    private Doorbells writer;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        selector = new LinkSelector();
        waiter = new Doorbells(directory.resolve("doorbells"), 1);
        writer = new Doorbells(directory.resolve("doorbells"), 1);
        waiter.listen(WAITER, selector);
    }

    @AfterEach
    void close() {
        CloseHelper.closeAll(selector, waiter, writer);
    }

    @Test
    void aRingEndsTheBlockOfAnArmedWaiter() {
        for (int round = 0; round < 3; round++) {
            waiter.arm(false);
            writer.ring(WAITER);
            selector.block(Long.MAX_VALUE);

            assertThat(waiter.disarm()).isTrue();
            assertThat(waiter.hasLostRing()).isFalse();
        }
    }

    @Test
    void onlyAWaiterThatAsksIsRungForRoom() {
        waiter.arm(false);
        assertThat(writer.needsRoom(WAITER)).isFalse();
        assertThat(waiter.disarm()).isFalse();

        waiter.arm(true);
        assertThat(writer.needsRoom(WAITER)).isTrue();
    }

    @Test
    void aRingWhoseDatagramNeverComesIsNoticed() throws IOException {
        misdirect();
        waiter.arm(false);
        writer.ring(WAITER);
        selector.block(1);

        assertThat(waiter.disarm()).isTrue();
        assertThat(waiter.hasLostRing()).isTrue();
    }

    /** Without the fence on either side, a load passes the store before it, and both sides miss each other. */
    @Test
    void theWaiterSeesTheDataOrTheWriterSeesTheWaiter() throws IOException {
        misdirect();
        CompletableFuture<Void> writing = CompletableFuture.runAsync(this::write, task -> new Thread(task).start());
        SplittableRandom random = new SplittableRandom(1);
        long startNs = System.nanoTime();
        int lost = 0;
        for (int round = 1; round <= ROUNDS && System.nanoTime() - startNs < MAX_RACE_NS; round++) {
            words.set(STARTED, round);
            spin(random.nextInt(12));
            // A store that misses the cache keeps those after it in the store buffer for longer.
            words.setRelease(SLOW, round);
            waiter.arm(false);
            boolean hasSeenData = words.getAcquire(DATA) == round;
            awaitRound(RUNG, round);
            boolean wasRung = waiter.disarm();
            lost += hasSeenData || wasRung ? 0 : 1;
        }
        words.set(STARTED, -1);
        writing.join();

        assertThat(lost).as("lost wake-ups").isZero();
    }

    /** Gives the slot the port of a socket that nobody reads. */
    private void misdirect() throws IOException {
        try (LinkSelector unused = new LinkSelector()) {
            writer.listen(WAITER, unused);
        }
    }

    private void write() {
        for (int round = 1; awaitRound(STARTED, round); round++) {
            words.setRelease(DATA, round);
            writer.ring(WAITER);
            words.set(SLOW, 0);
            words.set(RUNG, round);
        }
    }

    /** Returns false once the race is over. */
    private boolean awaitRound(int word, int round) {
        for (int spins = 0; words.get(word) != round; spins++) {
            if (words.get(word) < 0) {
                return false;
            } else if (spins > 10_000) {
                Thread.yield();
            }
        }
        return true;
    }

    private static void spin(int times) {
        for (int i = 0; i < times; i++) {
            Thread.onSpinWait();
        }
    }
}
