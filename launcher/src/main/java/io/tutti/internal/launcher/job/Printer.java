package io.tutti.internal.launcher.job;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Takes the ranks' output where the user wants it. */
final class Printer {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private final OutputStream err = new FileOutputStream(FileDescriptor.err);
    private final Output console = new Output(PATIENCE);
    private final List<Route> routes = new ArrayList<>();
    private final boolean isTagged;

    private record Route(Output output, OutputStream out, OutputStream err) {}

    /** Opens all files at once, so that no rank starts if one cannot be written. */
    Printer(JobPlan.Printing printing, int ranks) throws IOException {
        isTagged = printing.isTagged();
        for (int rank = 0; rank < ranks; rank++) {
            if (printing.directory().isEmpty()) {
                routes.add(new Route(console, out, err));
            } else {
                Path stem = Files.createDirectories(printing.directory().get()).resolve("rank." + rank);
                routes.add(new Route(
                        new Output(PATIENCE),
                        new FileOutputStream(stem + ".out"),
                        new FileOutputStream(stem + ".err")));
            }
        }
    }

    void relay(int rank, InputStream rankOut, InputStream rankErr) {
        Route route = routes.get(rank);
        route.output.relay(rank, isTagged ? new Tagged(rank, rankOut) : rankOut, route.out);
        route.output.relay(rank, isTagged ? new Tagged(rank, rankErr) : rankErr, route.err);
    }

    /** Passes on the ranks' last output, so that the launcher's last words come after it. */
    void drain() throws InterruptedException {
        for (Output output : routes.stream().map(Route::output).distinct().toList()) {
            output.drain();
        }
    }

    /** Prints the launcher's own words, if there are any. */
    void say(String message) {
        try {
            if (!message.isEmpty()) {
                console.say(err, ("tutti: " + message + "\n").getBytes(Charset.defaultCharset()));
            }
        } catch (IOException readerGone) {
            // There is nobody left to tell.
        }
    }

    /** A stream whose lines start with a rank. */
    private static final class Tagged extends InputStream {
        private final byte[] tag;
        private final InputStream source;
        private final byte[] chunk = new byte[1 << 13];
        private InputStream unread = nullInputStream();
        private boolean isAtStart = true;

        Tagged(int rank, InputStream source) {
            tag = ("[" + rank + "] ").getBytes(US_ASCII);
            this.source = source;
        }

        @Override
        public int read() throws IOException {
            return refilled().read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return refilled().read(into, offset, length);
        }

        private InputStream refilled() throws IOException {
            if (unread.available() == 0) {
                ByteArrayOutputStream tagged = new ByteArrayOutputStream();
                for (int i = 0, length = source.read(chunk); i < length; i++) {
                    tagged.write(tag, 0, isAtStart ? tag.length : 0);
                    tagged.write(chunk[i]);
                    isAtStart = chunk[i] == '\n';
                }
                unread = new ByteArrayInputStream(tagged.toByteArray());
            }
            return unread;
        }

        @Override
        public int available() throws IOException {
            return unread.available() + source.available();
        }

        @Override
        public void close() throws IOException {
            source.close();
        }
    }
}
