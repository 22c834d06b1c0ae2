package io.tutti.internal.io;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.FileMode;
import io.tutti.Info;
import io.tutti.ParallelFile;
import io.tutti.Ranks;
import io.tutti.Request;
import io.tutti.buffer.Buffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(30)
class RangeLocksTest {
    private Path path;

    /** Another process, which holds bytes 4 to 7 until its input ends. */
    static final class Holder {
        public static void main(String[] args) throws IOException {
            try (FileChannel channel = FileChannel.open(Path.of(args[0]), WRITE)) {
                System.out.println(channel.lock(4, 4, false).isValid());
                System.in.readAllBytes();
            }
        }
    }

    @BeforeEach
    void create(@TempDir Path directory) throws IOException {
        path = Files.write(directory.resolve("data"), new byte[8]);
    }

    @Test
    void onlyNfsNeedsThem() {
        assertThat(Set.of("nfs", "nfs4", "autofs")).allMatch(RangeLocks::areNeededOn);
        assertThat(Set.of("ext4", "tmpfs", "lustre")).noneMatch(RangeLocks::areNeededOn);
    }

    @Test
    void accessesWaitForAnotherProcessOnlyWhereItHoldsALock() throws Exception {
        Process holder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Holder.class.getName(),
                        path.toString())
                .start();
        try (Ranks ranks = Ranks.onNodes(0)) {
            assertThat(holder.inputReader().readLine()).isEqualTo("true");
            ranks.run(mpi -> {
                try (ParallelFile writer = mpi.world().files().open(path, Hints.LOCKING, FileMode.WRITE_ONLY);
                        ParallelFile reader = mpi.world().files().open(path, FileMode.READ_ONLY)) {
                    reader.readAt(4, Buffer.of(new byte[1]));
                    reader.setInfo(Info.of("lock_ranges", "true"));
                    Request write = writer.nonBlocking().writeAt(3, Buffer.of(new byte[] {3, 4}));
                    Request read = reader.nonBlocking().readAt(7, Buffer.of(new byte[1]));
                    try (Storage other = locking()) {
                        Thread.currentThread().interrupt();
                        other.write(ByteBuffer.wrap(new byte[] {1}), 1);
                        assertThat(Thread.interrupted()).isTrue();
                    }
                    Thread.sleep(100);
                    boolean hasAnyEnded = write.isDone() || read.isDone();
                    holder.getOutputStream().close();
                    Request.awaitAll(write, read);
                    assertThat(hasAnyEnded).isFalse();
                }
            });
        } finally {
            holder.destroy();
        }
        assertThat(path).hasBinaryContent(new byte[] {0, 1, 0, 3, 4, 0, 0, 0});
    }

    @Test
    void aCloseInTheSameJvmWaitsForTheLockThatItWouldDrop() throws InterruptedException {
        try (Storage writer = locking()) {
            Thread closer = new Thread(new Storage(path, Set.of(READ))::close);
            writer.whileLocked(0, 8, () -> {
                closer.start();
                while (closer.isAlive() && closer.getState() != Thread.State.BLOCKED) {
                    LockSupport.parkNanos(1_000_000);
                }
                assertThat(closer.isAlive()).isTrue();
            });
            closer.join();
        }
    }

    @Test
    void aLockOfTheProgramItselfServes() throws IOException {
        try (FileChannel channel = FileChannel.open(path, WRITE);
                Storage storage = locking();
                FileLock own = channel.lock()) {
            storage.write(ByteBuffer.wrap(new byte[] {1}), 8);
            assertThat(storage.size()).isEqualTo(9);
            assertThat(own.isValid()).isTrue();
        }
    }

    private Storage locking() {
        Storage storage = new Storage(path, Set.of(CREATE, WRITE));
        storage.setLocking(true);
        return storage;
    }
}
