package io.tutti.internal.testkit;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes the place of standard output or error, and hands on what each rank prints as whole lines. */
final class TaggedOutput extends PrintStream {

    private final Lines lines;

    private TaggedOutput(Lines lines) {
        super(lines, true, Charset.defaultCharset());
        this.lines = lines;
    }

    /**
     * @param rank the rank to which the calling thread belongs, or null if to none
     * @param others takes what threads of no rank print
     */
    static TaggedOutput of(Supplier<@Nullable Integer> rank, Consumer<String> sink, OutputStream others) {
        return new TaggedOutput(new Lines(rank, sink, others));
    }

    static String tag(int rank, String line) {
        return "[" + rank + "] " + line;
    }

    /** Hands on the calling rank's unfinished lines, so that they stay with their test. */
    static void endLines() {
        for (PrintStream stream : List.of(System.out, System.err)) {
            if (stream instanceof TaggedOutput tagged) {
                tagged.lines.end();
            }
        }
    }

    private static final class Lines extends OutputStream {
        private final Map<Integer, ByteArrayOutputStream> unfinished = new HashMap<>();
        private final Supplier<@Nullable Integer> caller;
        private final Consumer<String> sink;
        private final OutputStream others;

        Lines(Supplier<@Nullable Integer> caller, Consumer<String> sink, OutputStream others) {
            this.caller = caller;
            this.sink = sink;
            this.others = others;
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
            Integer rank = caller.get();
            if (rank == null) {
                others.write(bytes, offset, length);
                return;
            }
            for (int i = offset; i < offset + length; i++) {
                ByteArrayOutputStream line = unfinished.computeIfAbsent(rank, key -> new ByteArrayOutputStream());
                if (bytes[i] == '\n') {
                    end();
                } else {
                    line.write(bytes[i]);
                }
            }
        }

        synchronized void end() {
            Integer rank = caller.get();
            ByteArrayOutputStream line = unfinished.remove(rank);
            if (rank != null && line != null) {
                sink.accept(tag(rank, line.toString(Charset.defaultCharset())));
            }
        }
    }
}
