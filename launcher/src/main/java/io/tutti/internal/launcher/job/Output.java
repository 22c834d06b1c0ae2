package io.tutti.internal.launcher.job;

import io.tutti.internal.transport.Daemons;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Merges what the ranks print, in whole lines and byte for byte.
 *
 * <p>An unfinished line is held back, except rank 0's, which may be a prompt, and one too long to hold. While such a
 * line is open the other ranks wait. If they run out of patience they go ahead on a new line, and the open line is
 * printed again, whole, when it ends.
 */
final class Output {
    private static final int MAX_HELD_BYTES = 4 << 20;
    private static final long QUIET_MILLIS = 1000;

    private final long patienceNanos;
    private final List<Relay> relays = new ArrayList<>();

    /** The relays whose unfinished line is the last thing on their stream. Guarded by this. */
    private final List<Relay> open = new ArrayList<>();

    Output(Duration patience) {
        patienceNanos = patience.toNanos();
    }

    synchronized void relay(int rank, InputStream source, OutputStream sink) {
        Relay relay = new Relay(rank, source, sink);
        relays.add(relay);
        relay.thread.start();
    }

    /** Waits for the last output of ranks that have exited, but not for a daemon that holds their pipe open. */
    void drain() throws InterruptedException {
        for (Relay relay : relays) {
            while (relay.thread.isAlive()) {
                long before = relay.steps;
                relay.thread.join(QUIET_MILLIS);
                if (before == relay.steps && before % 2 == 1) {
                    break;
                }
            }
        }
    }

    /** Writes the launcher's own words, starting on a new line. */
    synchronized void say(OutputStream sink, byte[] lines) throws IOException {
        breakOpenLine(sink, null);
        sink.write(lines);
    }

    private void breakOpenLine(OutputStream sink, @Nullable Relay writer) throws IOException {
        for (Relay other : List.copyOf(open)) {
            if (other != writer && other.sink == sink) {
                sink.write('\n');
                open.remove(other);
                other.shown = 0;
                other.interrupted = true;
            }
        }
    }

    /** Copies one stream of one rank. */
    private final class Relay implements Runnable {
        final Thread thread = Daemons.named("tutti-output").newThread(this);
        final int rank;
        final InputStream source;
        final OutputStream sink;

        /** Odd while it waits for input. */
        volatile long steps;

        // Guarded by Output.this.
        final ByteArrayOutputStream line = new ByteArrayOutputStream();
        /** How many bytes of the line are printed. */
        int shown;

        /** Whether another rank has broken into the line, which then stays back until it ends. */
        boolean interrupted;

        /** Whether others should wait for the end of the open line. */
        boolean worthWaitingFor;

        Relay(int rank, InputStream source, OutputStream sink) {
            this.rank = rank;
            this.source = source;
            this.sink = sink;
        }

        @Override
        public void run() {
            byte[] chunk = new byte[1 << 16];
            try (source) {
                for (long step = 1; ; step += 2) {
                    steps = step;
                    int length = source.read(chunk);
                    steps = step + 1;
                    if (length < 0) {
                        break;
                    }
                    accept(chunk, length);
                }
                finish();
            } catch (IOException | InterruptedException readerGone) {
                // As in "tutti run ... | head": closing the source passes the broken pipe on to the rank.
            }
        }

        private void accept(byte[] chunk, int length) throws IOException, InterruptedException {
            int end = length;
            while (end > 0 && chunk[end - 1] != '\n') {
                end--;
            }
            synchronized (Output.this) {
                if (end > 0) {
                    line.write(chunk, 0, end);
                    show();
                    forgetLine();
                    interrupted = false;
                    open.remove(this);
                    Output.this.notifyAll();
                }
                line.write(chunk, end, length - end);
                if (line.size() > MAX_HELD_BYTES) {
                    showUnfinished(true);
                    forgetLine();
                } else if (rank == 0 && !interrupted && source.available() == 0) {
                    showUnfinished(true);
                }
            }
        }

        private void finish() throws IOException, InterruptedException {
            synchronized (Output.this) {
                showUnfinished(false);
                worthWaitingFor = false;
                Output.this.notifyAll();
            }
        }

        private void showUnfinished(boolean moreToCome) throws IOException, InterruptedException {
            if (line.size() > shown) {
                show();
                if (!open.contains(this)) {
                    open.add(this);
                    worthWaitingFor = moreToCome;
                }
            }
        }

        private void show() throws IOException, InterruptedException {
            // Both streams count, for they often lead to one terminal or file.
            long start = System.nanoTime();
            while (!open.contains(this) && open.stream().anyMatch(it -> it.rank != rank && it.worthWaitingFor)) {
                long left = patienceNanos - (System.nanoTime() - start);
                if (left <= 0) {
                    open.forEach(other -> other.worthWaitingFor = false);
                }
                TimeUnit.NANOSECONDS.timedWait(Output.this, left);
            }
            breakOpenLine(sink, this);
            sink.write(line.toByteArray(), shown, line.size() - shown);
            shown = line.size();
        }

        private void forgetLine() {
            line.reset();
            shown = 0;
        }
    }
}
