package io.tutti.internal.control.net;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;

/** Where a server listens, and the secret that it asks of callers. As text it is {@code secret@host:port}. */
public record ControlAddress(InetSocketAddress endpoint, String secret) {
    /** The environment variable with the launcher's {@code host:port}. */
    public static final String LAUNCHER = "TUTTI_LAUNCHER";

    public static final String SECRET = "TUTTI_SECRET";
    public static final String RANK = "TUTTI_RANK";
    public static final String SIZE = "TUTTI_SIZE";

    public ControlAddress(InetAddress address, int port, String secret) {
        this(InetSocketAddress.createUnresolved(address.getHostAddress(), port), secret);
    }

    public static ControlAddress parse(String text) throws IOException {
        int at = text.lastIndexOf('@');
        if (at < 0) {
            throw new IOException("'" + text + "' is not the name of a port");
        }
        return new ControlAddress(Network.parseEndpoint(text.substring(at + 1)), text.substring(0, at));
    }

    /** That of the hub that has started a process with this {@link #environment}. */
    public static ControlAddress ofLauncher(Map<String, String> environment) throws IOException {
        return new ControlAddress(
                Network.parseEndpoint(environment.getOrDefault(LAUNCHER, "")), environment.getOrDefault(SECRET, ""));
    }

    /** What a process needs in order to join the hub at this address. */
    public Map<String, String> environment(int rank, int size) {
        return Map.of(LAUNCHER, toString(), SECRET, secret, RANK, String.valueOf(rank), SIZE, String.valueOf(size));
    }

    /** What tells a process its place among the job's processes on its host. */
    public static Map<String, String> localEnvironment(int localRank, int localSize) {
        return Map.of("TUTTI_LOCAL_RANK", String.valueOf(localRank), "TUTTI_LOCAL_SIZE", String.valueOf(localSize));
    }

    /** What {@link #parse} reads. */
    public String withSecret() {
        return secret + "@" + this;
    }

    /** Leaves out the secret. */
    @Override
    public String toString() {
        return endpoint.getHostString() + ":" + endpoint.getPort();
    }
}
