package io.tutti;

import static io.tutti.FileMode.CREATE;
import static io.tutti.FileMode.EXCLUSIVE;
import static io.tutti.FileMode.READ_ONLY;
import static io.tutti.FileMode.READ_WRITE;
import static io.tutti.FileMode.SEQUENTIAL;
import static io.tutti.FileMode.WRITE_ONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class FileFailureTest extends OnFiles {
    private static final Buffer<long[]> TWO = Buffer.of(new long[2]);

    @Test
    void aFailedOpenFailsOnEveryRank() throws IOException {
        Path missing = path.resolveSibling("missing");
        Files.createFile(path);
        ranks.run(mpi -> {
            ParallelFiles files = mpi.world().files();
            boolean isLast = mpi.world().rank() == 2;
            fails(ErrorClass.NO_SUCH_FILE, "missing", () -> files.open(missing, READ_ONLY));
            fails(ErrorClass.NO_SUCH_FILE, "missing", () -> files.open(isLast ? missing : path, READ_ONLY));
            fails(ErrorClass.NO_SUCH_FILE, "missing", () -> files.delete(missing));
            fails(ErrorClass.FILE_EXISTS, "exists", () -> files.open(path, CREATE, EXCLUSIVE, WRITE_ONLY));
            fails(ErrorClass.BAD_FILE, "directory", () -> files.open(path.getParent(), READ_ONLY));
            fails(ErrorClass.BAD_FILE, "null", () -> files.open(isLast ? null : path, READ_ONLY));
            fails(ErrorClass.AMODE, "exactly one", () -> files.open(path, CREATE));
            fails(ErrorClass.AMODE, "cannot create", () -> files.open(path, CREATE, READ_ONLY));
            fails(ErrorClass.AMODE, "SEQUENTIAL", () -> files.open(path, READ_WRITE, SEQUENTIAL));
            fails(ErrorClass.NOT_SAME, "modes", () -> files.open(path, isLast ? READ_ONLY : READ_WRITE));
            fails(ErrorClass.INFO_VALUE, "'1M'", () -> files.open(path, Info.of("cb_buffer_size", "1M"), READ_ONLY));
            files.open(path.resolveSibling("new"), CREATE, EXCLUSIVE, WRITE_ONLY)
                    .close();
            if (isLast) {
                files.delete(path);
            }
        });
        assertThat(path).doesNotExist();
    }

    @Test
    void aDeniedAccessFailsOnEveryRank() {
        Path constant = Path.of("/proc/sys/kernel/ostype"); // not even root may open it for writing
        assumeTrue(Files.exists(constant));
        ranks.run(mpi -> assertThatThrownBy(() -> mpi.world().files().open(constant, WRITE_ONLY))
                .isInstanceOfSatisfying(
                        MpiException.class,
                        e -> assertThat(e.errorClass()).isIn(ErrorClass.ACCESS, ErrorClass.READ_ONLY)));
    }

    @Test
    void aFullDiskFailsOnEveryRank() {
        Path full = Path.of("/dev/full");
        assumeTrue(Files.exists(full));
        ranks.run(mpi -> {
            int rank = mpi.world().rank();
            try (ParallelFile file = mpi.world().files().open(full, WRITE_ONLY)) {
                fails(ErrorClass.NO_SPACE, "/dev/full", () -> file.write(TWO));
                fails(
                        ErrorClass.NO_SPACE,
                        "/dev/full",
                        () -> file.nonBlocking().write(TWO).await());
                fails(ErrorClass.NO_SPACE, "/dev/full", () -> file.writeAll(rank == 1 ? TWO : Buffer.empty()));
                file.setView(interleaved(rank, Datatype.LONG));
                fails(ErrorClass.NO_SPACE, "/dev/full", () -> file.writeAll(TWO));
                fails(
                        ErrorClass.NO_SPACE,
                        "/dev/full",
                        () -> file.begin().writeAll(TWO).end());
            }
        });
        onFile((world, file) -> fails(ErrorClass.NO_SPACE, "no room", () -> file.preallocate(1L << 60)));
    }

    @Test
    void oneRanksBadArgumentFailsTheCallOnAllAndTheFileGoesOn() {
        onFile((world, file) -> {
            boolean isOdd = world.rank() == 1;
            Datatype<long[]> type = Datatype.LONG;
            fails(ErrorClass.ARG, "offset -1", () -> file.writeAtAll(isOdd ? -1 : 0, TWO));
            fails(
                    ErrorClass.BUFFER,
                    "null",
                    () -> file.nonBlocking().readAll(isOdd ? null : TWO).await());
            fails(ErrorClass.ARG, "-2", () -> file.setSize(isOdd ? -2 : 0));
            fails(ErrorClass.NOT_SAME, "size", () -> file.setSize(world.rank()));
            fails(ErrorClass.NOT_SAME, "atomicity", () -> file.setAtomic(isOdd));
            fails(
                    ErrorClass.TYPE,
                    "decrease",
                    () -> file.setView(new FileView(0, type, isOdd ? type.indexedBlock(1, 2, 0) : type)));
            fails(ErrorClass.TYPE, "overlaps", () -> file.setView(new FileView(0, type, type.resized(0, 4))));
            fails(ErrorClass.TYPE, "not made of", () -> file.setView(new FileView(0, type, Datatype.INT)));
            assertThat(file.view()).isEqualTo(FileView.BYTES);
            file.setView(interleaved(world.rank(), type));
            fails(ErrorClass.TYPE, "whole number", () -> file.write(Buffer.of(new int[1])));
            fails(ErrorClass.ARG, "largest file", () -> file.writeAt(1L << 58, TWO));
            fails(ErrorClass.ARG, "offset -1", () -> file.seek(-1, ParallelFile.Whence.CURRENT));
            fails(ErrorClass.REQUEST, "split", file::end);
            file.begin().writeAll(TWO);
            fails(ErrorClass.REQUEST, "split", () -> file.begin().writeAll(TWO));
            file.end();
            assertThat(file.size()).isEqualTo(48);
        });
    }

    @Test
    void modesAreEnforcedThroughTheErrorHandler() {
        ranks.run(mpi -> {
            List<ErrorClass> heard = new ArrayList<>();
            ParallelFile log = mpi.world().files().open(path, CREATE, WRITE_ONLY, SEQUENTIAL);
            log.setErrorHandler((file, error) -> heard.add(error.errorClass()));
            fails(
                    ErrorClass.ACCESS,
                    "WRITE_ONLY",
                    () -> log.nonBlocking().readOrdered(TWO).await());
            fails(ErrorClass.UNSUPPORTED_OPERATION, "SEQUENTIAL", () -> log.write(TWO));
            log.writeShared(TWO);
            log.close();
            log.close();
            fails(ErrorClass.FILE, "closed", log::size);
            assertThat(heard).containsExactly(ErrorClass.ACCESS, ErrorClass.UNSUPPORTED_OPERATION, ErrorClass.FILE);
            try (ParallelFile file = mpi.world().files().open(path, READ_ONLY)) {
                assertThat(file.size()).isEqualTo(48);
                fails(ErrorClass.READ_ONLY, "READ_ONLY", () -> file.writeAll(TWO));
            }
        });
    }

    /** The process's own name is a regular file that cannot be synced. Nothing is written to it. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void closeSyncsOnRequestAndAllRanksHearOfAFailure() {
        Info syncing = Info.of("sync_on_close", "true");
        Path unsyncable = Path.of("/proc/self/comm");
        ranks.run(mpi -> {
            ParallelFiles files = mpi.world().files();
            files.open(unsyncable, WRITE_ONLY).close();
            files.open(Path.of("/dev/null"), syncing, WRITE_ONLY).close();
            files.open(path, syncing, CREATE, WRITE_ONLY).close();
            ParallelFile file = files.open(mpi.world().rank() == 1 ? unsyncable : path, syncing, WRITE_ONLY);
            fails(ErrorClass.IO, "cannot sync", file::close);
        });
    }

    @Test
    void anInterruptLeavesTheFileOpen() throws IOException {
        onFile((world, file) -> {
            Thread.currentThread().interrupt();
            file.writeShared(Buffer.of(new long[] {5}));
            file.readAt(0, Buffer.of(new long[1]));
            assertThat(file.size()).isPositive();
            assertThat(Thread.interrupted()).isTrue();
            file.nonBlocking().writeOrdered(Buffer.of(new long[] {6})).await();
        });
        assertThat(storedLongs()).containsExactly(5, 5, 5, 6, 6, 6);
    }

    @Test
    void closingOnAnExceptionFailsTheOthersCollective() {
        ranks.run(mpi -> {
            boolean isFaulty = mpi.world().rank() == 1;
            assertThatThrownBy(() -> {
                        try (ParallelFile file = mpi.world().files().open(path, CREATE, WRITE_ONLY)) {
                            if (isFaulty) {
                                throw new IllegalStateException("a bug");
                            }
                            file.writeAll(TWO);
                        }
                    })
                    .hasMessageContaining(isFaulty ? "a bug" : "rank 1 closed the file");
        });
    }

    @Test
    void closeDoesNotWaitForRanksThatWaitForIt() throws IOException {
        try (Ranks impatient = Ranks.impatient(0, 0, 1)) {
            impatient.run(mpi -> {
                Communicator world = mpi.world();
                try (ParallelFile file = world.files().open(path, CREATE, WRITE_ONLY)) {
                    if (world.rank() == 0) {
                        file.close();
                    }
                    world.barrier();
                    if (world.rank() > 0) {
                        file.writeShared(Buffer.of(new long[] {4}));
                    }
                }
                world.barrier();
            });
        }
        assertThat(storedLongs()).containsExactly(4, 4);
    }
}
