package io.tutti.internal.transport;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * Takes memory in a node's directory. A mapped file has its pages only once they are written, and a store that finds
 * none left crashes the JVM. Writing through the file first makes that an error.
 */
public final class SharedMemory {
    private static final int CHUNK_LENGTH = 64 * 1024;

    /** What the JVMs of a cgroup keep for themselves. */
    private static final long CGROUP_MARGIN = 16 << 20;

    private final Path directory;
    private final List<MemoryLimit> limits;

    public SharedMemory(Path directory) {
        this(directory, MemoryLimit.read(Cgroups.PROC, Cgroups.ROOT));
    }

    SharedMemory(Path directory, List<MemoryLimit> limits) {
        this.directory = directory;
        this.limits = limits;
    }

    /** What the file system and the cgroups all allow. Above {@code wanted} it may be less than the truth. */
    long freeBytes(long wanted) {
        long free = directory.toFile().getUsableSpace();
        try {
            for (MemoryLimit limit : limits) {
                free = Math.min(free, limit.freeBytes(wanted + CGROUP_MARGIN) - CGROUP_MARGIN);
            }
        } catch (IOException e) {
            throw new LinkException("cannot read the memory use of this process's cgroup", e);
        }
        return Math.max(0, free);
    }

    /** Throws unless so much is free. */
    void require(long bytes) {
        long free = freeBytes(bytes);
        if (free < bytes) {
            boolean isCgroup = directory.toFile().getUsableSpace() >= bytes;
            throw shortage(bytes, (isCgroup ? "the cgroup's memory limit leaves " : "it has only ") + free + " free");
        }
    }

    /** Gives a range of a file its pages, and keeps what it holds. Nobody else may be writing to that range. */
    public void reserve(Path file, long from, long to) {
        require(to - from);
        byte[] chunk = new byte[(int) Math.min(CHUNK_LENGTH, to - from)];
        // Not a channel, which an interrupt would close.
        try (RandomAccessFile opened = new RandomAccessFile(file.toFile(), "rw")) {
            for (long at = from; at < to; at += chunk.length) {
                int length = (int) Math.min(chunk.length, to - at);
                opened.seek(at);
                Arrays.fill(chunk, Math.max(0, opened.read(chunk, 0, length)), length, (byte) 0);
                opened.seek(at);
                opened.write(chunk, 0, length);
            }
        } catch (IOException e) {
            throw shortage(to - from, String.valueOf(e.getMessage()));
        }
    }

    private SharedMemoryException shortage(long bytes, String reason) {
        return new SharedMemoryException(
                "too little shared memory: cannot take %d more bytes in %s: %s".formatted(bytes, directory, reason));
    }
}
