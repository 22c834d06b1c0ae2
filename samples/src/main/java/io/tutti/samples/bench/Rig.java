package io.tutti.samples.bench;

import io.tutti.Communicator;
import io.tutti.Request;
import io.tutti.Window;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** The buffers of one message size, and the exchanges between the first rank and the last. */
record Rig(Communicator world, Memory memory, int size, List<Window<?>> windows) implements AutoCloseable {
    /** How many messages a stream has in flight. */
    static final int WINDOW = 64;

    private static final int TAG = 1;
    private static final int PAGE = 4096;

    /** Where the messages live. */
    enum Memory {
        ARRAY,
        DIRECT
    }

    Rig(Communicator world, Memory memory, int size) {
        this(world, memory, size, new ArrayList<>());
    }

    Buffer<byte[]> bytes() {
        return memory == Memory.ARRAY ? Buffer.of(new byte[size]) : Buffer.of(direct(size));
    }

    Buffer<double[]> doubles() {
        int count = (size + Double.BYTES - 1) / Double.BYTES;
        return memory == Memory.ARRAY
                ? Buffer.of(new double[count])
                : Buffer.of(direct(count * Double.BYTES).asDoubleBuffer());
    }

    /** One message there and one back. */
    Runnable pingPong() {
        Buffer<byte[]> in = bytes();
        Buffer<byte[]> out = bytes();
        int last = world.size() - 1;
        return roleOf(
                () -> {
                    world.send(in, last, TAG);
                    world.receive(out, last, TAG);
                },
                () -> {
                    world.receive(out, 0, TAG);
                    world.send(in, 0, TAG);
                });
    }

    /** A window of messages there, and a short acknowledgement back. */
    Runnable stream() {
        Buffer<byte[]> data = bytes();
        Buffer<byte[]> ack = Buffer.of(new byte[4]);
        Request[] window = new Request[WINDOW];
        int last = world.size() - 1;
        return roleOf(
                () -> {
                    for (int i = 0; i < WINDOW; i++) {
                        window[i] = world.nonBlocking().send(data, last, TAG);
                    }
                    Request.awaitAll(window);
                    world.receive(ack, last, TAG);
                },
                () -> {
                    for (int i = 0; i < WINDOW; i++) {
                        window[i] = world.nonBlocking().receive(data, 0, TAG);
                    }
                    Request.awaitAll(window);
                    world.send(ack, 0, TAG);
                });
    }

    /** A put into the last rank's part of an allocated window, and a flush. */
    Runnable put() {
        Window<byte[]> window = lockedWindow();
        Buffer<byte[]> data = bytes();
        int last = world.size() - 1;
        return roleOf(
                () -> {
                    window.put(data, last, 0);
                    window.flush(last);
                },
                () -> {});
    }

    /** The same with a get. */
    Runnable get() {
        Window<byte[]> window = lockedWindow();
        Buffer<byte[]> data = bytes();
        int last = world.size() - 1;
        return roleOf(
                () -> {
                    window.get(data, last, 0);
                    window.flush(last);
                },
                () -> {});
    }

    /** The same with an atomic addition to a {@code long}. */
    Runnable fetchAndAdd() {
        Window<byte[]> window = lockedWindow();
        int last = world.size() - 1;
        return roleOf(
                () -> {
                    window.longs().add(last, 0, 1);
                    window.flush(last);
                },
                () -> {});
    }

    private Window<byte[]> lockedWindow() {
        Window<byte[]> window = world.windows().allocate(Datatype.BYTE, (long) size + Long.BYTES);
        windows.add(window);
        window.lockAll();
        return window;
    }

    @Override
    public void close() {
        for (Window<?> window : windows) {
            window.unlockAll();
            window.close();
        }
    }

    Runnable roleOf(Runnable first, Runnable last) {
        if (world.rank() == 0) {
            return first;
        }
        return world.rank() == world.size() - 1 ? last : () -> {};
    }

    static ByteBuffer direct(int bytes) {
        return ByteBuffer.allocateDirect(bytes + 2 * PAGE)
                .alignedSlice(PAGE)
                .limit(bytes)
                .order(ByteOrder.nativeOrder());
    }
}
