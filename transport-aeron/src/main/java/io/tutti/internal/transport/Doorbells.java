package io.tutti.internal.transport;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.VarHandle;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.agrona.BufferUtil;
import org.agrona.CloseHelper;
import org.agrona.IoUtil;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * How the processes of a node wake each other, since Java cannot block on shared memory. Each has a slot in one file:
 *
 * <pre>
 * | state (int) | port (int) | links (int) | padding to 128 bytes |
 * </pre>
 *
 * <p>A waiter arms its state, looks for work once more, and blocks on a loopback socket. A writer publishes, and then
 * sends an empty datagram if it finds the state armed. With a fence between the store and the load on both sides, at
 * least one of them sees the other. Any thread may ring.
 */
final class Doorbells implements AutoCloseable {
    static final int SLOT_LENGTH = 128;

    private static final int PORT = 4;
    private static final int LINKS = 8;
    private static final int AWAKE = 0;
    private static final int ARMED = 1;
    private static final int ARMED_FOR_ROOM = 2;

    private final MappedByteBuffer file;
    private final long address;
    private final InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    private final @Nullable InetSocketAddress[] sockets;
    private final ByteBuffer empty = ByteBuffer.allocateDirect(0);
    private final DatagramChannel socket;

    private long ownSlot;
    private boolean hasDatagram;
    private boolean hasLostRing;

    Doorbells(Path path, int slots) throws IOException {
        try (RandomAccessFile opened = new RandomAccessFile(path.toFile(), "rw")) {
            file = opened.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, (long) slots * SLOT_LENGTH);
        }
        address = BufferUtil.address(file);
        sockets = new InetSocketAddress[slots];
        socket = DatagramChannel.open(StandardProtocolFamily.INET);
        try {
            socket.bind(new InetSocketAddress(loopback, 0)).configureBlocking(false);
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** Takes a slot, whose rings then wake the selector. */
    void listen(int owner, LinkSelector selector) throws IOException {
        ownSlot = slotOf(owner);
        UnsafeApi.putInt(ownSlot + PORT, ((InetSocketAddress) socket.getLocalAddress()).getPort());
        selector.register(socket, () -> {
            hasDatagram = true;
            hasLostRing = false;
        });
    }

    /** Asks to be rung for new data, and if {@code needsRoom} also by a reader that has made room. */
    void arm(boolean needsRoom) {
        if (hasDatagram) {
            // Only now, so that the last wake-up did not pay for it.
            hasDatagram = false;
            try {
                socket.receive(empty);
            } catch (IOException closed) {
                // Then it wakes nobody either.
            }
        }
        UnsafeApi.putIntRelease(null, ownSlot, needsRoom ? ARMED_FOR_ROOM : ARMED);
        VarHandle.fullFence();
    }

    /** Returns whether somebody has rung since {@link #arm}. */
    boolean disarm() {
        boolean wasRung = UnsafeApi.getAndSetInt(null, ownSlot, AWAKE) == AWAKE;
        hasLostRing |= wasRung && !hasDatagram;
        return wasRung;
    }

    /** Whether the datagram of the last ring has not come, as behind a firewall. The owner then has to use a timer. */
    boolean hasLostRing() {
        return hasLostRing;
    }

    /** Wakes the owner of a slot if it blocks. Call it after the store that the owner may be waiting for. */
    void ring(int owner) {
        VarHandle.fullFence();
        ringAfterFence(owner);
    }

    void ringAfterFence(int owner) {
        if (UnsafeApi.getIntVolatile(null, slotOf(owner)) != AWAKE) {
            wake(owner);
        }
    }

    /** Whether the owner blocks for want of room. Ask after the store that has made some. */
    boolean needsRoom(int owner) {
        VarHandle.fullFence();
        return UnsafeApi.getIntVolatile(null, slotOf(owner)) == ARMED_FOR_ROOM;
    }

    /** Tells the owner of a slot that it has one more incoming link to open. */
    void announceLink(int owner) {
        UnsafeApi.getAndAddInt(null, slotOf(owner) + LINKS, 1);
    }

    int announcedLinks() {
        return UnsafeApi.getIntVolatile(null, ownSlot + LINKS);
    }

    private void wake(int owner) {
        if (UnsafeApi.getAndSetInt(null, slotOf(owner), AWAKE) == AWAKE) {
            return;
        }
        InetSocketAddress target = sockets[owner];
        if (target == null) {
            target = new InetSocketAddress(loopback, UnsafeApi.getInt(slotOf(owner) + PORT));
            sockets[owner] = target;
        }
        try {
            socket.send(empty, target);
        } catch (IOException dropped) {
            // The owner finds out: see hasLostRing.
        }
    }

    private long slotOf(int owner) {
        return address + (long) owner * SLOT_LENGTH;
    }

    @Override
    public void close() {
        CloseHelper.quietClose(socket);
        IoUtil.unmap(file);
    }
}
