package io.tutti.internal.runtime.control;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.bootstrap.Bootstrap;
import io.tutti.internal.runtime.bootstrap.HostedDriver;
import io.tutti.internal.runtime.bootstrap.JobDirectory;
import io.tutti.internal.runtime.bootstrap.JobListener;
import io.tutti.internal.runtime.bootstrap.News;
import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.runtime.control.ControlMessage.Kind;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.transport.LinkKind;
import io.tutti.internal.transport.MemoryBudget;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import org.agrona.CloseHelper;

/** The bootstrap of ranks that have only an {@link Exchange}, and do the rest of a launcher's work themselves. */
public final class PeerBootstrap implements Bootstrap {
    private final News news = new News();
    private final Exchange exchange;
    private final Deque<AutoCloseable> resources;
    private final Placement placement;
    private final Mesh mesh;

    /** Joins, together with all other ranks. The bootstrap owns the exchange from here on. */
    public static Bootstrap join(Exchange exchange, Settings settings) throws IOException {
        Deque<AutoCloseable> resources = new ArrayDeque<>(List.of(exchange));
        try {
            return new PeerBootstrap(exchange, settings, resources);
        } catch (IOException | RuntimeException e) {
            CloseHelper.quietCloseAll(resources);
            throw e;
        } catch (InterruptedException e) {
            CloseHelper.quietCloseAll(resources);
            Thread.currentThread().interrupt();
            throw new IOException("the thread was interrupted", e);
        }
    }

    private PeerBootstrap(Exchange exchange, Settings settings, Deque<AutoCloseable> resources)
            throws IOException, InterruptedException {
        this.exchange = exchange;
        this.resources = resources;
        Network network = Network.of(settings);
        Path root = JobDirectory.root(settings);
        String secret = exchange.allgather(UUID.randomUUID().toString()).get(0);
        List<String> identities = exchange.allgather(nodeIdentity(root));
        List<Integer> nodes = identities.stream()
                .map(identities.stream().distinct().toList()::indexOf)
                .toList();
        int rank = exchange.rank();
        int neighbors = Collections.frequency(nodes, nodes.get(rank));
        placement = new Placement(
                rank,
                nodes,
                Network.hostName(),
                neighbors,
                findAddress(nodes, network),
                shareDirectory(root, nodes, neighbors, settings.get(Settings.TRANSPORT)),
                secret);
        mesh = new Mesh(placement, network, news);
        resources.push(mesh);
        mesh.connect(exchange.allgather(mesh.card()), settings.get(Settings.JOIN_DEADLINE));
    }

    /** Equal for ranks that see the same shared memory and the same network, which containers on a host may not. */
    private static String nodeIdentity(Path root) throws IOException {
        Path network = Path.of("/proc/self/ns/net");
        String kernel = Files.exists(network)
                ? Files.readAllLines(Path.of("/proc/sys/kernel/random/boot_id")) + " " + Files.readSymbolicLink(network)
                : "";
        return Network.hostName() + " " + kernel + " " + root + " " + Files.getAttribute(root, "fileKey");
    }

    /** The first rank of each node tries the addresses of the next node. */
    private InetAddress findAddress(List<Integer> nodes, Network network) throws IOException {
        int count = Collections.max(nodes) + 1;
        if (count == 1) {
            return InetAddress.getLoopbackAddress();
        }
        int node = nodes.get(exchange.rank());
        boolean isFirst = nodes.indexOf(node) == exchange.rank();
        try (Beacon beacon = isFirst ? new Beacon(network) : null) {
            String next =
                    exchange.allgather(beacon == null ? "" : beacon.card()).get(nodes.indexOf((node + 1) % count));
            List<String> reached = exchange.allgather(isFirst ? Beacon.reach(next) : "");
            return Network.literal(reached.get(nodes.indexOf((node + count - 1) % count)));
        }
    }

    private Path shareDirectory(Path root, List<Integer> nodes, int neighbors, LinkKind link) throws IOException {
        int first = nodes.indexOf(nodes.get(exchange.rank()));
        if (first != exchange.rank()) {
            Path path = Path.of(exchange.allgather("").get(first));
            resources.push(JobDirectory.share(path));
            return path;
        }
        JobDirectory directory =
                JobDirectory.create(root, MemoryBudget.minimumBytes(neighbors, nodes.size() - neighbors, link));
        resources.push(directory);
        if (link == LinkKind.IPC) {
            // Last, so that this rank has left the directory when the driver asks who still needs it.
            resources.addLast(new HostedDriver(directory, neighbors));
        }
        exchange.allgather(directory.path().toString());
        return directory.path();
    }

    @Override
    public Placement placement() {
        return placement;
    }

    @Override
    public List<String> allgather(String card) {
        try {
            return exchange.allgather(card);
        } catch (IOException e) {
            throw new MpiException(ErrorClass.OTHER, placement + " cannot meet the others: " + e.getMessage(), e);
        }
    }

    @Override
    public void listen(JobListener listener) {
        news.listen(listener);
    }

    /** Each rank prints its own exception, and nobody picks the first. */
    @Override
    public void blame(int rank) {}

    @Override
    public void accuse(int rank, String cause) {
        mesh.announce(new ControlMessage(Kind.LOST, rank, cause));
    }

    @Override
    public void abort(int exitCode, String reason) {
        exchange.abort(exitCode);
        mesh.announce(new ControlMessage(
                Kind.FAILED, placement.rank(), placement + " aborted it with code " + exitCode + ": " + reason));
    }

    @Override
    public void leave() {
        mesh.announce(new ControlMessage(Kind.LEFT, placement.rank()));
        exchange.finish();
    }

    @Override
    public long droppedMessages() {
        return exchange.dropped() + mesh.dropped();
    }

    @Override
    public void close() {
        CloseHelper.quietCloseAll(resources);
    }
}
