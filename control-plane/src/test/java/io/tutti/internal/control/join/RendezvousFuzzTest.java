package io.tutti.internal.control.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tutti.internal.control.Placement;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.ControlChannel;
import io.tutti.internal.control.net.ControlServer;
import io.tutti.internal.control.net.FrameReader;
import io.tutti.internal.control.net.Network;
import io.tutti.internal.control.net.PortListener;
import io.tutti.internal.control.net.PortListener.LeaderChannel;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import io.tutti.internal.control.protocol.JoinRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Seeded nonsense for both ends of a rendezvous, and for a hub's welcome. */
class RendezvousFuzzTest {
    private static final Duration DEADLINE = Duration.ofSeconds(60);
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final String SECRET = "secret";

    @Property(tries = 25, seed = "19")
    void aServerCountsWhatStrangersSendAndGoesOn(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        JoinRequest alone = new JoinRequest(0, 1, 0, DEADLINE);
        try (RendezvousServer server =
                new RendezvousServer(InetSocketAddress.createUnresolved("localhost", 0), alone, SECRET, false)) {
            for (int stranger = 1; stranger <= 4; stranger++) {
                byte[] garbage = new byte[1 + random.nextInt(40)];
                random.nextBytes(garbage);
                for (int i = 0; i < garbage.length; i++) {
                    // Small numbers get past the version, the kind and the lengths.
                    garbage[i] = random.nextInt(4) == 0 ? garbage[i] : (byte) (i == 0 ? 3 : random.nextInt(2));
                }
                try (Socket socket = Network.connect(server.address().endpoint(), DEADLINE)) {
                    socket.getOutputStream().write(random.nextBoolean() ? FrameReader.frame(garbage) : garbage);
                    socket.shutdownOutput();
                    awaitHangUp(() -> socket.getInputStream().readAllBytes());
                }
                assertThat(server.dropped()).isEqualTo(stranger);
            }
            try (ControlChannel insider = ControlChannel.dial(server.address(), 0, DEADLINE)) {
                ControlMessage nonsense = nonsense(random);
                insider.send(ControlMessage.of(nonsense.kind(), nonsense.number(), "?" + nonsense.text()));
                awaitHangUp(insider::receive);
            }
            assertThat(server.dropped()).isEqualTo(5);

            try (Rendezvous rank = new Rendezvous(server.address(), alone, false, false)) {
                assertThat(rank.allgather("card")).containsExactly("card");
            }
        }
    }

    /** That may be a reset, since the server leaves the rest unread. */
    private static void awaitHangUp(ThrowingCallable read) {
        assertThat(catchThrowable(read) instanceof SocketTimeoutException).isFalse();
    }

    @Property(tries = 50, seed = "23")
    void aRankTakesOnlyTheCardsThatItExpects(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        List<String> cards = List.of("a", "b", "c").subList(0, random.nextInt(1, 4));
        ControlMessage answer = random.nextBoolean() ? ControlMessage.of(Kind.ALL_CARDS, 0, cards) : nonsense(random);
        try (ControlServer server = new ControlServer()) {
            ControlAddress address = server.listenOnLoopback((caller, rank, join) -> {
                caller.send(ControlMessage.of(Kind.WELCOME));
                caller.setReceiver(card -> caller.send(answer));
            });
            try (Rendezvous rank = new Rendezvous(address, new JoinRequest(1, 2, 0, DEADLINE), false, false)) {
                if (answer.texts().size() == 2) {
                    assertThat(rank.allgather("b")).isEqualTo(cards);
                } else {
                    assertThatThrownBy(() -> rank.allgather("b")).isInstanceOf(IOException.class);
                }
            }
        }
    }

    @Property(tries = 1000, seed = "29")
    void aDamagedWelcomeIsAPlacementOrAnIoException(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Placement placement = new Placement(2, List.of(0, 0, 1), "host", 3, LOOPBACK, Path.of("/memory"), SECRET);
        assertThat(Placement.decode(2, placement.encode())).isEqualTo(placement);

        List<String> damaged =
                Damage.to(String.join("\n", placement.encode()), random).lines().toList();
        try {
            Placement read = Placement.decode(random.nextInt(-1, 4), damaged);
            assertThat(read.rank()).isBetween(0, read.size() - 1);
        } catch (IOException refused) {
            assertThat(refused).isInstanceOfAny(ProtocolException.class, UnknownHostException.class);
        }
    }

    @Test
    void aPortCountsCallersWithoutItsSecret() throws Exception {
        List<String> dropped = new ArrayList<>();
        try (PortListener port = new PortListener(Network.ANY, LOOPBACK)) {
            FutureTask<LeaderChannel> accepting =
                    new FutureTask<>(() -> port.accept(DEADLINE, () -> dropped.add("one")));
            new Thread(accepting).start();

            assertThat(PortListener.exists(port.name())).isTrue();
            assertThatThrownBy(() -> PortListener.connect("x" + port.name(), DEADLINE))
                    .hasMessageContaining("has not accepted");
            PortListener.connect(port.name(), DEADLINE).close();
            accepting.get().close();
        }
        assertThat(dropped).hasSize(1);
    }

    private static ControlMessage nonsense(Random random) {
        Kind kind = Kind.values()[random.nextInt(Kind.values().length)];
        return ControlMessage.of(kind, random.nextInt(-1, 3), Damage.to("0", random));
    }
}
