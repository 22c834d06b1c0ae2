package io.tutti.internal.transport;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.channels.DatagramChannel;
import java.util.Optional;

/**
 * Linux's segmentation and receive offloads for UDP, with which one system call moves some forty datagrams. The JDK has
 * no public name for their socket options, so they take a JVM flag.
 */
public final class UdpOffload {
    /** The most datagrams that every kernel takes in one call. */
    static final int MAX_DATAGRAMS = 64;

    private static final String PACKAGE = "sun.nio.ch";
    private static final int SOL_UDP = 17;
    private static final int UDP_SEGMENT = 103;
    private static final int UDP_GRO = 104;

    private final FileDescriptor socket;
    private final Method setOption;

    /** Turns on the receive offload, or throws with the reason why the offloads cannot be had. */
    UdpOffload(DatagramChannel channel) throws IOException {
        Module own = UdpOffload.class.getModule();
        if (!System.getProperty("os.name").equals("Linux")) {
            throw new IOException("they need Linux");
        }
        if (!Object.class.getModule().isOpen(PACKAGE, own)) {
            throw new IOException("they need the JVM flag --add-opens java.base/%s=%s"
                    .formatted(PACKAGE, own.isNamed() ? own.getName() : "ALL-UNNAMED"));
        }
        try {
            socket = (FileDescriptor)
                    Class.forName(PACKAGE + ".SelChImpl").getMethod("getFD").invoke(channel);
            setOption = Class.forName(PACKAGE + ".Net")
                    .getDeclaredMethod(
                            "setIntOption0",
                            FileDescriptor.class,
                            boolean.class,
                            int.class,
                            int.class,
                            int.class,
                            boolean.class);
            setOption.setAccessible(true);
        } catch (ReflectiveOperationException e) {
            throw new IOException("this JDK cannot set their socket options: " + e, e);
        }
        setDatagramLength(0);
        set(UDP_GRO, 1);
    }

    /** Why this JVM cannot use them, if it cannot. */
    public static Optional<String> obstacle() {
        try (DatagramChannel probe = DatagramChannel.open()) {
            new UdpOffload(probe).setDatagramLength(0);
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** Has the kernel cut each later write into datagrams of this length, or with 0 leave it whole. */
    void setDatagramLength(int length) throws IOException {
        set(UDP_SEGMENT, length);
    }

    private void set(int option, int value) throws IOException {
        try {
            setOption.invoke(null, socket, false, SOL_UDP, option, value, false);
        } catch (ReflectiveOperationException e) {
            throw new IOException("the kernel refuses their socket options: " + e.getCause(), e);
        }
    }
}
