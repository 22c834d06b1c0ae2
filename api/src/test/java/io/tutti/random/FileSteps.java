package io.tutti.random;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.FileMode;
import io.tutti.FileView;
import io.tutti.Info;
import io.tutti.ParallelFile;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.MpiException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Steps that open a file, and access it between other steps. */
final class FileSteps {
    /** Small enough for several rounds. */
    private static final Info HINTS = Info.of("cb_buffer_size", "65536");

    private enum Write {
        AT,
        AT_IN_BACKGROUND,
        INTERLEAVED,
        INTERLEAVED_IN_BACKGROUND,
        ORDERED,
        SHARED
    }

    private FileSteps() {}

    static Step file(Generator choose) {
        int number = choose.payload(0).tag();
        List<Step> body = choose.steps(3, next -> next.oneIn(4) ? next.step() : access(next));
        int late = choose.rank();
        int pauseMicros = choose.pauseMicros();
        return new Step("in a file that rank %d closes %d us late".formatted(late, pauseMicros), body, self -> {
            ParallelFile outer = self.file;
            String name = self.execution.program.seed() + "-" + number + "-" + self.members[0];
            try (ParallelFile file = open(self, self.execution.directory.resolve(name))) {
                self.file = file;
                file.setErrorHandler(self.errorHandler());
                // A rank that has no file could not close it.
                self.ranks.barrier();
                self.run(body);
                self.pause(late, pauseMicros);
                self.checkpoint();
            }
            self.file = outer;
        });
    }

    private static ParallelFile open(Member self, Path path) {
        try {
            return self.ranks.files().open(path, HINTS, FileMode.CREATE, FileMode.READ_WRITE, FileMode.DELETE_ON_CLOSE);
        } catch (MpiException e) {
            // A file has no handler before it is open.
            self.errorHandler().onError(path, e);
            throw e;
        }
    }

    /** All ranks write, and then each reads it all. */
    private static Step access(Generator choose) {
        Write write = choose.oneOf(Write.class);
        Payload data = choose.payload(1 + choose.below(1 << choose.below(14)));
        boolean isInterleaved = write == Write.INTERLEAVED || write == Write.INTERLEAVED_IN_BACKGROUND;
        return new Step("write %s: %s".formatted(data, write), self -> {
            ParallelFile file = self.file;
            FileView whole = new FileView(0, Datatype.LONG, Datatype.LONG);
            FileView spaced = new FileView(8L * self.rank, Datatype.LONG, Datatype.LONG.resized(0, 8L * self.size));
            file.setView(isInterleaved ? spaced : whole);
            self.checkpoint();
            write(self, write, data);
            file.setView(whole);
            long[] all = new long[data.count() * self.size];
            assertThat(file.readAtAll(0, Buffer.of(all)).bytes()).isEqualTo(8L * all.length);
            int[] writers = new int[self.size];
            for (int place = 0; place < self.size; place++) {
                int first = isInterleaved ? place : place * data.count();
                long[] block = new long[data.count()];
                Arrays.setAll(block, index -> all[first + index * (isInterleaved ? self.size : 1)]);
                writers[place] = write == Write.SHARED ? data.rankOf(block[0]) : place;
                data.check(block, writers[place]);
            }
            assertThat(writers)
                    .containsExactlyInAnyOrder(IntStream.range(0, self.size).toArray());
        });
    }

    private static void write(Member self, Write write, Payload data) {
        ParallelFile file = self.file;
        Buffer<long[]> own = data.buffer(self.rank);
        long offset = (long) self.rank * data.count();
        switch (write) {
            case AT -> file.writeAt(offset, own);
            case AT_IN_BACKGROUND -> file.nonBlocking().writeAt(offset, own).await();
            case INTERLEAVED -> file.writeAll(own);
            case INTERLEAVED_IN_BACKGROUND -> {
                file.begin().writeAll(own);
                self.checkpoint();
                file.end();
            }
            case ORDERED -> file.writeOrdered(own);
            case SHARED -> file.writeShared(own);
        }
    }
}
