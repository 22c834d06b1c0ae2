package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;

/**
 * The base of tests on several hosts, which need root and run in the {@code cluster} profile.
 *
 * <p>Host {@code i} has its own network, name and {@code /dev/shm}. Its {@code eth0} has the address {@code
 * 10.77.0.(i+1)} and an MTU of 1500, on a bridge in the namespace of the head, where launchers run. No namespace has a
 * route to anywhere else, or a name: each goes away with its last process.
 */
@Tag("cluster")
abstract class Cluster extends Jobs {
    static final String HEAD_ADDRESS = "10.77.0.254";

    private final List<Long> hosts = new ArrayList<>();
    private final List<Running> daemons = new ArrayList<>();
    private long head;

    static String address(int host) {
        return "10.77.0." + (host + 1);
    }

    /** Makes the head and {@code count} hosts. From here on, {@link #tutti} and {@link #run} start on the head. */
    void createHosts(int count) throws Exception {
        StringBuilder names = new StringBuilder("127.0.0.1 localhost\n" + HEAD_ADDRESS + " head\n");
        for (int host = 0; host < count; host++) {
            names.append(address(host)).append(" host").append(host).append('\n');
        }
        Files.writeString(directory.resolve("names"), names);
        head = createNamespace("head");
        shell(enter(head), "ip link add switch up type bridge; ip address add " + HEAD_ADDRESS + "/24 dev switch");
        for (int host = 0; host < count; host++) {
            hosts.add(createNamespace("host" + host));
            shell(
                    enter(head),
                    "ip link add port%d up master switch type veth peer name eth0 netns %d"
                            .formatted(host, hosts.get(host)));
            shell(host, "ip address add " + address(host) + "/24 dev eth0; ip link set eth0 mtu 1500 up");
        }
        launcherPrefix = enter(head);
        environment.put("TUTTI_SHARED_MEMORY_DIRECTORY", "/dev/shm");
    }

    private long createNamespace(String name) throws Exception {
        // It holds the namespace until its input ends, as it does when this JVM dies.
        String script = "ip link set lo up; hostname $0; mount -t tmpfs shm /dev/shm; mount -t tmpfs run /run;"
                + " mkdir /run/sshd; mount --bind names /etc/hosts; echo ready; read never";
        Running holder = daemon(List.of("unshare", "--net", "--uts", "--mount", "sh", "-ec", script, name));
        holder.awaitLines(1);
        return holder.process().pid();
    }

    /** Starts sshd on every host, and returns the options with which {@code tutti run} uses them all. */
    String startSsh() throws Exception {
        List<String> addresses = new ArrayList<>();
        for (int host = 0; host < hosts.size(); host++) {
            startSsh(host);
            addresses.add(address(host));
        }
        return "--hosts " + String.join(",", addresses);
    }

    void startSsh(int host) throws Exception {
        configureSsh();
        Running sshd = daemon(on(
                host,
                "/usr/sbin/sshd",
                "-D",
                "-f",
                directory + "/sshd_config",
                "-o",
                "SetEnv=XDG_CACHE_HOME=" + cache(host) + " HOME=" + directory));
        sshd.await("sshd", () -> !shell(host, "ss -Hltn sport = 22").isEmpty());
    }

    void configureSsh() throws Exception {
        Path key = directory.resolve("key");
        if (Files.exists(key)) {
            return;
        }
        shell(List.of(), "ssh-keygen -q -t ed25519 -N '' -f key; echo \"* $(cat key.pub)\" >known_hosts");
        Files.writeString(directory.resolve("sshd_config"), """
                HostKey %1$s
                AuthorizedKeysFile %1$s.pub
                PasswordAuthentication no
                StrictModes no
                PidFile none
                """.formatted(key));
        Files.writeString(directory.resolve("ssh_config"), """
                IdentityFile %s
                IdentityAgent none
                UserKnownHostsFile %s/known_hosts
                GlobalKnownHostsFile none
                KexAlgorithms curve25519-sha256
                BatchMode yes
                """.formatted(key, directory));
        environment.put("TUTTI_REMOTE_SHELL", "ssh -F " + directory.resolve("ssh_config"));
    }

    /** Where a host keeps the jars that it was sent. */
    Path cache(int host) {
        return directory.resolve("cache" + host);
    }

    /** A command line that runs on a host. */
    List<String> on(int host, String... command) {
        return Stream.concat(enter(hosts.get(host)).stream(), Stream.of(command))
                .toList();
    }

    /** Runs a script on a host, such as one that calls {@code nft}, and returns its lines. It must succeed. */
    List<String> shell(int host, String script) throws Exception {
        return shell(on(host), script);
    }

    void shellOnHead(String script) throws Exception {
        shell(enter(head), script);
    }

    private List<String> shell(List<String> prefix, String script) throws Exception {
        return start(Stream.concat(prefix.stream(), Stream.of("sh", "-ec", script))
                        .toList())
                .finish()
                .cleanOutput();
    }

    /** Starts a process that is killed after the test, with its descendants. */
    Running daemon(List<String> command) throws IOException {
        Running daemon = start(command);
        daemons.add(daemon);
        return daemon;
    }

    private List<String> enter(long holder) {
        return List.of("nsenter", "--target", String.valueOf(holder), "--net", "--uts", "--mount", "--wd=" + directory);
    }

    void assertNoSharedMemoryOn(int host) throws Exception {
        assertThat(shell(host, "ls /dev/shm")).isEmpty();
    }

    @AfterEach
    void removeHosts() {
        for (Running daemon : daemons) {
            List<ProcessHandle> descendants = daemon.process().descendants().toList();
            daemon.process().destroyForcibly().onExit().join();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
    }
}
