package io.tutti.internal.control.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tutti.internal.transport.Daemons;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Lets another host find out by trying which of this host's addresses it can reach. The beacon answers with a token,
 * since an address such as that of Docker's bridge leads somewhere on every host.
 */
public final class Beacon implements AutoCloseable {
    /** Enough for a lost SYN to be sent again, twice. */
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    private final String token = UUID.randomUUID().toString();
    private final ServerSocket server;
    private final String card;

    public Beacon(Network network) throws IOException {
        String addresses =
                network.addresses().stream().map(InetAddress::getHostAddress).collect(Collectors.joining(" "));
        String host = Network.hostName();
        server = network.listen(null).socket();
        card = String.join(" ", host, token, String.valueOf(server.getLocalPort()), addresses);
        Daemons.named("tutti-beacon").newThread(this::answer).start();
    }

    /** What {@link #reach} needs. */
    public String card() {
        return card;
    }

    /** The first of a beacon's addresses that answers. All are tried at once. */
    public static String reach(String card) throws IOException {
        List<String> words = List.of(card.split(" ", -1));
        List<String> addresses = words.subList(3, words.size());
        int port = Integer.parseInt(words.get(2));
        List<CompletableFuture<Boolean>> answers = addresses.stream()
                .map(address -> CompletableFuture.supplyAsync(
                        () -> answers(new InetSocketAddress(address, port), words.get(1)),
                        task -> Daemons.named("tutti-probe").newThread(task).start()))
                .toList();
        for (int i = 0; i < addresses.size(); i++) {
            if (answers.get(i).join()) {
                return addresses.get(i);
            }
        }
        throw new IOException("%s cannot reach %s at any of %s, port %d. Behind a firewall, set TUTTI_PORTS"
                .formatted(Network.hostName(), words.get(0), addresses, port));
    }

    private static boolean answers(InetSocketAddress endpoint, String token) {
        try (Socket socket = Network.connect(endpoint, PATIENCE)) {
            socket.setSoTimeout(Network.millis(PATIENCE));
            return token.equals(new String(socket.getInputStream().readNBytes(token.length()), US_ASCII));
        } catch (IOException unreachable) {
            return false;
        }
    }

    private void answer() {
        while (!server.isClosed()) {
            try (Socket socket = server.accept()) {
                socket.getOutputStream().write(token.getBytes(US_ASCII));
            } catch (IOException ended) {
                // The caller has gone, or the beacon is closed.
            }
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
