package io.tutti.internal.api;

import io.tutti.Command;
import io.tutti.internal.control.join.RendezvousServer;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.Network;
import io.tutti.internal.control.net.PortListener;
import io.tutti.internal.control.net.PortListener.LeaderChannel;
import io.tutti.internal.control.process.ProcessGroup;
import io.tutti.internal.control.protocol.JoinRequest;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.bootstrap.Bootstraps;
import io.tutti.internal.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A job that a rank starts. The children meet at a rendezvous that it holds, and then call it. */
public final class SpawnedJob {
    private static final int MAX_RANKS = 4096;

    /** It has no reaper, since the death of a rank ends no other job. */
    private final ProcessGroup processes = new ProcessGroup(null);

    private final CompletableFuture<String> trouble = new CompletableFuture<>();

    private SpawnedJob() {}

    /** Returns the call of the children's first rank. If none comes, no child is left. */
    public static LeaderChannel spawn(Rank parent, List<Command> commands) throws IOException {
        long size = commands.stream().mapToLong(Command::ranks).sum();
        if (size < 1 || size > MAX_RANKS) {
            throw new IOException("a job has from 1 to " + MAX_RANKS + " ranks, not " + size);
        }
        SpawnedJob children = new SpawnedJob();
        try {
            return children.start(
                    parent,
                    commands.stream()
                            .flatMap(command -> Collections.nCopies(command.ranks(), command).stream())
                            .toList());
        } catch (IOException e) {
            String cause = children.trouble.getNow(e.getMessage());
            children.processes.stop();
            throw new IOException(cause, e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // callbacks that cannot fail
    private LeaderChannel start(Rank parent, List<Command> ranks) throws IOException {
        Duration deadline = parent.settings().get(Settings.JOIN_DEADLINE);
        String secret = UUID.randomUUID().toString();
        InetAddress address = parent.peerTable().address();
        List<String> hosts = new ArrayList<>();
        for (Command command : ranks) {
            hosts.add(ChildProcess.isLocal(command) ? "" : command.host());
        }
        boolean areAllHere = hosts.stream().allMatch(String::isEmpty);
        if (!areAllHere && address.isLoopbackAddress()) {
            throw new IOException("children on other hosts could not reach a job that stays on loopback; set "
                    + Settings.INTERFACE.variable());
        }
        String host = areAllHere ? "localhost" : address.getHostAddress();
        try (PortListener port = new PortListener(parent.settings().network(), address);
                RendezvousServer rendezvous = new RendezvousServer(
                        InetSocketAddress.createUnresolved(host, freePort(parent)),
                        new JoinRequest(0, ranks.size(), 0, deadline),
                        secret,
                        parent.settings().get(Settings.ENCRYPTION))) {
            Map<String, String> common = new HashMap<>(parent.settings().asVariables());
            common.put(Settings.TRACE.variable(), ""); // an archive is of one job
            common.put(Bootstraps.PARENT, port.name());
            common.put(
                    Bootstraps.RENDEZVOUS,
                    host + ":" + rendezvous.address().endpoint().getPort());
            common.put(ControlAddress.SIZE, String.valueOf(ranks.size()));
            common.put(ControlAddress.SECRET, secret);
            common.put(Settings.TRANSPORT.variable(), "auto");
            for (int rank = 0; rank < ranks.size(); rank++) {
                String where = hosts.get(rank);
                common.putAll(ControlAddress.localEnvironment(
                        Collections.frequency(hosts.subList(0, rank), where), Collections.frequency(hosts, where)));
                startRank(rank, ranks.get(rank), common, parent.settings().get(Settings.REMOTE_SHELL));
            }
            String late = "the children have not called Mpi.init within " + deadline.toSeconds() + " s";
            trouble.completeOnTimeout(late, deadline.toMillis(), TimeUnit.MILLISECONDS)
                    .thenRun(port::close);
            LeaderChannel call = port.accept(deadline, parent.peerTable()::countDropped);
            // The launcher ends whatever a rank leaves running, so this JVM outlives its children.
            Thread keeper = new Thread(() -> processes.awaitExits(Long.MAX_VALUE), "tutti-children");
            keeper.setDaemon(false);
            keeper.start();
            return call;
        }
    }

    /** One that a firewall lets through, if the job has a range of ports. */
    private static int freePort(Rank parent) throws IOException {
        Network network = parent.settings().network();
        if (network.ports().isEmpty()) {
            return 0;
        }
        try (ServerSocketChannel probe = network.listen(null)) {
            return probe.socket().getLocalPort();
        }
    }

    private void startRank(int rank, Command command, Map<String, String> common, String remoteShell)
            throws IOException {
        Map<String, String> variables = new HashMap<>(common);
        variables.put(ControlAddress.RANK, String.valueOf(rank));
        ChildProcess.start(processes, rank, command, variables, remoteShell);
        String where = command.host().isEmpty() ? "" : " on " + command.host();
        String early = "child %d, %s%s, exited with status %d before it had joined";
        processes.onExit(rank, status -> trouble.complete(early.formatted(rank, command.words(), where, status)));
    }
}
