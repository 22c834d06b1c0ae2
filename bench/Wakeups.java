import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Locale;

/**
 * Times round trips of 8 bytes between two ranks of one host, after a silence and beside busy threads: through Tutti,
 * and through a blocking socket. It prints rows for table.awk.
 */
public final class Wakeups {
    private static final int BYTES = 8;
    private static final long SILENCE_MILLIS = 1500;
    private static final int SILENCES = 5;
    private static final int BUSY_THREADS = 2;
    private static final long WARM_UP_NS = 2_000_000_000L;
    private static final long BUSY_NS = 3_000_000_000L;

    private static volatile boolean isBusy;

    private final boolean isFirst;
    private final byte[] message = new byte[BYTES];
    private final Step send;
    private final Step receive;

    private interface Step {
        void run() throws IOException;
    }

    private Wakeups(Communicator world) {
        isFirst = world.rank() == 0;
        Buffer<byte[]> buffer = Buffer.of(message);
        send = () -> world.send(buffer, 1 - world.rank(), 0);
        receive = () -> world.receive(buffer, 1 - world.rank(), 0);
    }

    private Wakeups(Communicator world, Socket socket) throws IOException {
        isFirst = world.rank() == 0;
        socket.setTcpNoDelay(true);
        send = () -> socket.getOutputStream().write(message);
        receive = () -> socket.getInputStream().readNBytes(message, 0, BYTES);
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        try (Mpi mpi = Mpi.init();
                Socket socket = connect(mpi.world())) {
            new Wakeups(mpi.world(), socket).measure("socket");
            new Wakeups(mpi.world()).measure("tutti");
        }
    }

    private static Socket connect(Communicator world) throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, loopback)) {
            int[] port = {server.getLocalPort()};
            world.broadcast(Buffer.of(port), 0);
            return world.rank() == 0 ? server.accept() : new Socket(loopback, port[0]);
        }
    }

    private void measure(String side) throws IOException, InterruptedException {
        meanMicros(WARM_UP_NS);
        double[] afterSilence = new double[SILENCES];
        for (int i = 0; i < SILENCES; i++) {
            Thread.sleep(isFirst ? SILENCE_MILLIS : 0);
            afterSilence[i] = meanMicros(0);
        }
        Arrays.sort(afterSilence);
        print(side + ",after 1.5 s of silence," + BYTES, afterSilence[SILENCES / 2]);

        isBusy = true;
        for (int i = 0; i < BUSY_THREADS; i++) {
            new Thread(() -> {
                        while (isBusy) {
                            // It only takes a core.
                        }
                    })
                    .start();
        }
        double besideBusyThreads = meanMicros(BUSY_NS);
        isBusy = false;
        print(side + ",beside busy threads," + BYTES, besideBusyThreads);
    }

    /** Makes round trips for so long, and at least one. The first byte tells the second rank which is the last. */
    private double meanMicros(long durationNs) throws IOException {
        long startNs = System.nanoTime();
        long trips = 0;
        do {
            if (isFirst) {
                message[0] = (byte) (System.nanoTime() - startNs < durationNs ? 1 : 0);
                send.run();
                receive.run();
            } else {
                receive.run();
                send.run();
            }
            trips++;
        } while (message[0] != 0);
        return (System.nanoTime() - startNs) / 1e3 / trips;
    }

    private void print(String row, double micros) {
        if (isFirst) {
            System.out.printf(Locale.ROOT, "%s,%.3f,us,%n", row, micros);
        }
    }
}
