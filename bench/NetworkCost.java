import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.PerformanceHandle;
import io.tutti.PerformanceSession;
import io.tutti.Request;
import io.tutti.buffer.Buffer;
import io.tutti.op.LongOp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.net.ServerSocketFactory;
import javax.net.SocketFactory;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSocketFactory;

/**
 * All ranks send to rank 0 at once, through Tutti and through the JDK's sockets in turns. See bench/networks.
 *
 * <p>Arguments: a title, rank 0's address, tcp or tls, the MiB from each rank, and the rounds. The median counts.
 */
public final class NetworkCost {
    private static final byte[] BLOCK = new byte[1 << 20];

    /** What a datagram carries of a message, at an MTU of 1500. */
    private static final int DATAGRAM_BYTES = 1416;

    private NetworkCost() {}

    public static void main(String[] args) throws IOException {
        int blocks = Integer.parseInt(args[3]);
        int rounds = Integer.parseInt(args[4]);
        try (Mpi mpi = Mpi.init();
                PerformanceSession session = mpi.tools().session()) {
            Communicator world = mpi.world();
            PerformanceHandle retransmits = session.handle("retransmits", world, 0).start();
            List<Socket> sockets = connect(world, args[1], args[2].equals("tls"));
            double[] ours = new double[rounds];
            double[] theirs = new double[rounds];
            for (int round = 0; round < rounds; round++) {
                ours[round] = seconds(world, () -> gather(world, blocks));
                theirs[round] = seconds(world, () -> gather(world, sockets, blocks));
            }
            long resent = world.allreduce(retransmits.read(), LongOp.SUM);
            double megabytes = (world.size() - 1.0) * blocks * BLOCK.length / 1e6;
            if (world.rank() == 0) {
                System.out.printf(
                        "| %s | %.1f | %.1f | %.2f | %.1f%% |%n",
                        args[0],
                        megabytes / median(ours),
                        megabytes / median(theirs),
                        median(ours) / median(theirs),
                        100 * resent * DATAGRAM_BYTES / (1e6 * megabytes * rounds));
            }
        }
    }

    private static List<Socket> connect(Communicator world, String host, boolean isTls) throws IOException {
        if (world.rank() > 0) {
            SocketFactory factory = isTls ? SSLSocketFactory.getDefault() : SocketFactory.getDefault();
            return List.of(factory.createSocket(host, world.broadcast(0, 0)));
        }
        ServerSocketFactory factory = isTls ? SSLServerSocketFactory.getDefault() : ServerSocketFactory.getDefault();
        try (ServerSocket server = factory.createServerSocket(0)) {
            world.broadcast(server.getLocalPort(), 0);
            List<Socket> sockets = new ArrayList<>();
            while (sockets.size() < world.size() - 1) {
                sockets.add(server.accept());
            }
            return sockets;
        }
    }

    private static void gather(Communicator world, int blocks) {
        if (world.rank() > 0) {
            IntStream.range(0, blocks).forEach(block -> world.send(Buffer.of(BLOCK), 0, 0));
        } else {
            Request.awaitAll(IntStream.range(0, blocks * (world.size() - 1))
                    .mapToObj(i -> world.nonBlocking().receive(Buffer.of(BLOCK), 1 + i / blocks, 0))
                    .toArray(Request[]::new));
        }
    }

    private static void gather(Communicator world, List<Socket> sockets, int blocks) {
        sockets.stream()
                .map(socket -> CompletableFuture.runAsync(
                        () -> transfer(socket, world.rank() > 0, blocks), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    /** A sender waits for the receiver's last word, so that it does not spin in the next barrier meanwhile. */
    private static void transfer(Socket socket, boolean isSender, int blocks) {
        try {
            for (int block = 0; block < blocks; block++) {
                if (isSender) {
                    socket.getOutputStream().write(BLOCK);
                } else {
                    socket.getInputStream().readNBytes(BLOCK, 0, BLOCK.length);
                }
            }
            if (isSender) {
                socket.getInputStream().read();
            } else {
                socket.getOutputStream().write(0);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static double seconds(Communicator world, Runnable transfer) {
        world.barrier();
        long startNs = System.nanoTime();
        transfer.run();
        return (System.nanoTime() - startNs) / 1e9;
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
