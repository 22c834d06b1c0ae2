package io.tutti.internal.runtime.bootstrap;

import io.tutti.internal.control.Bootstrap;
import io.tutti.internal.control.Placement;
import io.tutti.internal.control.join.Exchange;
import io.tutti.internal.control.join.TreeJoin;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.Network;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.transport.LinkKind;
import io.tutti.internal.transport.MemoryBudget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.agrona.CloseHelper;

/** Joins ranks that have only an {@link Exchange}, and so do the rest of a launcher's work themselves. */
public final class PeerJoin {
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private final Settings settings;
    private final TreeJoin tree;
    private final int rank;

    private PeerJoin(TreeJoin tree, int rank, Settings settings) {
        this.tree = tree;
        this.rank = rank;
        this.settings = settings;
    }

    /** Joins, together with all other ranks. The bootstrap owns the exchange from here on. */
    public static Bootstrap join(Exchange exchange, Settings settings) throws IOException {
        TreeJoin tree = new TreeJoin(exchange, settings.network(), settings.get(Settings.DEADLINE));
        PeerJoin join = new PeerJoin(tree, exchange.place().rank(), settings);
        try {
            return join.place();
        } catch (IOException | RuntimeException | Error e) {
            tree.abandon(e);
            CloseHelper.quietCloseAll(join.resources);
            throw e;
        }
    }

    private Bootstrap place() throws IOException {
        Path root = JobDirectory.root(settings);
        tree.join(
                nodeIdentity(root),
                Optional.ofNullable(settings.environment().get(ControlAddress.SECRET))
                        .filter(secret -> !secret.isBlank()));
        List<Integer> nodes = tree.nodes();
        int neighbors = Collections.frequency(nodes, nodes.get(rank));
        Path directory = shareDirectory(root, nodes, neighbors);
        Placement placement =
                new Placement(rank, nodes, Network.hostName(), neighbors, tree.addressOf(rank), directory, tree.name());
        return new Bootstrap(tree, placement, List.copyOf(resources));
    }

    /** Equal for ranks that see the same shared memory and the same network, which containers on a host may not. */
    private static String nodeIdentity(Path root) throws IOException {
        Path network = Path.of("/proc/self/ns/net");
        String kernel = Files.exists(network)
                ? Files.readAllLines(Path.of("/proc/sys/kernel/random/boot_id")) + " " + Files.readSymbolicLink(network)
                : "";
        return Network.hostName() + " " + kernel + " " + root + " " + Files.getAttribute(root, "fileKey");
    }

    /** The first rank of each node makes its directory. */
    private Path shareDirectory(Path root, List<Integer> nodes, int neighbors) throws IOException {
        int first = nodes.indexOf(nodes.get(rank));
        if (first != rank) {
            Path path = Path.of(tree.allgather("").get(first));
            resources.push(JobDirectory.share(path));
            return path;
        }
        LinkKind link = settings.get(Settings.TRANSPORT);
        JobDirectory directory =
                JobDirectory.create(root, MemoryBudget.minimumBytes(neighbors, nodes.size() - neighbors, link));
        resources.push(directory);
        if (link == LinkKind.IPC) {
            // Last, so that this rank has left the directory when the driver asks who still needs it.
            resources.addLast(new HostedDriver(directory, neighbors));
        }
        tree.allgather(directory.path().toString());
        return directory.path();
    }
}
