package io.tutti.internal.launcher.job;

import io.tutti.internal.launcher.LaunchException;
import io.tutti.internal.launcher.hosts.Host;
import io.tutti.internal.launcher.program.Program;
import io.tutti.internal.launcher.program.ShippedJars;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.transport.Daemons;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All hosts of a job, and the addresses at which they reach each other. */
final class NodeLaunchers implements Closeable {
    private static final String LOOPBACK = InetAddress.getLoopbackAddress().getHostAddress();

    private final JobPlan plan;
    private final List<Host> hosts;
    private final LocalNodeLauncher local;
    private final Map<Host, NodeLauncher> remote = new ConcurrentHashMap<>();
    private final Map<Host, String> ownAddresses = new ConcurrentHashMap<>();
    private final Map<Host, String> launcherAddresses = new ConcurrentHashMap<>();

    private interface Step {
        void take(Host host) throws IOException, InterruptedException;
    }

    /** Sets up this machine only, which keeps the job's files even if it runs no rank. */
    NodeLaunchers(JobPlan plan) throws IOException {
        this.plan = plan;
        hosts = plan.hosts().stream().distinct().toList();
        local = new LocalNodeLauncher(
                share(hosts.stream().filter(Host::isLocal).findAny().orElse(new Host(Host.LOCAL, 0))),
                Redirect.INHERIT);
    }

    private NodeLauncher.Share share(Host host) {
        List<Integer> nodes = IntStream.range(0, plan.ranks())
                .filter(rank -> plan.hosts().get(rank).equals(host))
                .mapToObj(plan.nodes()::get)
                .toList();

        Map<String, String> environment = new HashMap<>(plan.environment());
        if (!host.interfaceName().isEmpty()) {
            environment.put(Settings.INTERFACE.variable(), interfaceAddress(host));
        }
        return new NodeLauncher.Share(
                nodes, plan.ranks(), !areAllLocal(), plan.binding(), environment, System.getProperty("user.dir"));
    }

    private static String interfaceAddress(Host host) {
        try {
            return Stream.of(InetAddress.getAllByName(host.interfaceName()))
                    .map(InetAddress::getHostAddress)
                    .collect(Collectors.joining(","));
        } catch (UnknownHostException e) {
            throw new LaunchException(
                    "cannot find the address of ifhn=" + host.interfaceName() + " for " + host.name());
        }
    }

    Path scratch() {
        return Path.of(local.site().directory());
    }

    boolean areAllLocal() {
        return hosts.stream().allMatch(Host::isLocal);
    }

    /** Starts the agents. Each host then tries the addresses of the launcher, and those of the next host. */
    void open(Set<Program> programs) throws InterruptedException {
        if (areAllLocal()) {
            return;
        }
        ShippedJars shipment = new ShippedJars(scratch());
        onEachHost(host -> {
            if (!host.isLocal()) {
                remote.put(host, RemoteNodeLauncher.open(host, plan, share(host), programs, shipment));
            }
        });
        onEachHost(host -> {
            Host next = hosts.get((hosts.indexOf(host) + 1) % hosts.size());
            List<String> reached = of(host).reach(
                            List.of(local.site().beacon(), of(next).site().beacon()));
            launcherAddresses.put(host, reached.get(0));
            ownAddresses.put(next, reached.get(1));
        });
    }

    /** In parallel, and with a report of every host that fails. */
    private void onEachHost(Step step) throws InterruptedException {
        List<FutureTask<Host>> tasks = new ArrayList<>();
        for (Host host : hosts) {
            FutureTask<Host> task = new FutureTask<>(() -> {
                step.take(host);
                return host;
            });
            tasks.add(task);
            Daemons.named("tutti-host").newThread(task).start();
        }
        List<String> failures = new ArrayList<>();
        for (FutureTask<Host> task : tasks) {
            try {
                task.get();
            } catch (ExecutionException e) {
                failures.add(e.getCause() instanceof IOException cause ? cause.getMessage() : e.getMessage());
            }
        }
        if (!failures.isEmpty()) {
            throw new LaunchException(String.join("\n", failures));
        }
    }

    NodeLauncher of(Host host) {
        return host.isLocal() ? local : Objects.requireNonNull(remote.get(host));
    }

    String addressOf(Host host) {
        return ownAddresses.getOrDefault(host, LOOPBACK);
    }

    String launcherAddressFrom(Host host) {
        return launcherAddresses.getOrDefault(host, LOOPBACK);
    }

    void stop() {
        remote.values().forEach(NodeLauncher::stop);
        local.stop();
    }

    @Override
    public void close() throws IOException {
        try (local) {
            for (NodeLauncher nodeLauncher : remote.values()) {
                nodeLauncher.close();
            }
        }
    }
}
