package io.tutti.internal.runtime.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.runtime.control.ControlMessage.Kind;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Seeded nonsense for both ends of a rendezvous, and for the launcher's welcome. */
class RendezvousFuzzTest {
    private static final Duration DEADLINE = Duration.ofSeconds(60);
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final String SECRET = "secret";

    @Property(tries = 25, seed = "19")
    void aMeetingCountsWhatStrangersSendAndGoesOn(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        try (Meeting meeting = new Meeting(InetSocketAddress.createUnresolved("localhost", 0), 1, SECRET, DEADLINE)) {
            for (int stranger = 1; stranger <= 4; stranger++) {
                byte[] garbage = new byte[1 + random.nextInt(40)];
                random.nextBytes(garbage);
                for (int i = 0; i < garbage.length; i++) {
                    // Small numbers get past the version, the kind and the length.
                    garbage[i] = random.nextInt(4) == 0 ? garbage[i] : (byte) (i == 0 ? 1 : random.nextInt(2));
                }
                try (Socket socket = Network.connect(meeting.address(), DEADLINE)) {
                    socket.getOutputStream().write(garbage);
                    socket.shutdownOutput();
                    socket.getInputStream().readAllBytes();
                }
                assertThat(meeting.dropped()).isEqualTo(stranger);
            }

            try (ControlChannel member = new ControlChannel(Network.connect(meeting.address(), DEADLINE))) {
                member.send(new ControlMessage(Kind.HELLO, 0, SECRET));
                for (int i = 0; i < 20; i++) {
                    ControlMessage nonsense = nonsense(random);
                    member.send(new ControlMessage(nonsense.kind(), nonsense.number(), "?" + nonsense.text()));
                }
                member.send(new ControlMessage(Kind.JOIN, 1, "0"));
                member.send(new ControlMessage(Kind.CARD, 0, "card"));

                assertThat(member.receive().kind()).isEqualTo(Kind.WELCOME);
                assertThat(member.receive().text()).isEqualTo("card");
                assertThat(meeting.dropped()).isEqualTo(24);
            }
        }
    }

    @Property(tries = 50, seed = "23")
    void aRankTakesOnlyTheCardsThatItExpects(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        List<ControlMessage> good =
                List.of(new ControlMessage(Kind.CARD, 0, "a"), new ControlMessage(Kind.CARD, 1, "b"));
        List<ControlMessage> sent = new ArrayList<>(good);
        int place = random.nextInt(2);
        ControlMessage odd = nonsense(random);
        sent.set(place, odd);
        try (ServerSocket server = new ServerSocket(0, 1, LOOPBACK)) {
            FutureTask<List<String>> rank = new FutureTask<>(() -> {
                InetSocketAddress address = new InetSocketAddress(LOOPBACK, server.getLocalPort());
                try (Rendezvous rendezvous = Rendezvous.attend(address, new Seat(1, 2, 0, DEADLINE), SECRET)) {
                    return rendezvous.allgather("b");
                }
            });
            new Thread(rank).start();
            try (ControlChannel meeting = new ControlChannel(server.accept())) {
                meeting.send(new ControlMessage(Kind.WELCOME, 1));
                sent.forEach(meeting::sendIfOpen);

                if (odd.kind() == Kind.CARD && odd.number() == place) {
                    assertThat(rank.get())
                            .isEqualTo(sent.stream().map(ControlMessage::text).toList());
                } else {
                    assertThatThrownBy(rank::get).cause().isInstanceOf(IOException.class);
                }
            }
        }
    }

    @Property(tries = 1000, seed = "29")
    void aDamagedWelcomeIsAPlacementOrAnIoException(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Placement placement = new Placement(2, List.of(0, 0, 1), "host", 3, LOOPBACK, Path.of("/memory"), SECRET);
        ControlMessage welcome = Welcome.encode(placement);
        assertThat(Welcome.decode(welcome)).isEqualTo(placement);

        try {
            Placement read = Welcome.decode(
                    new ControlMessage(Kind.WELCOME, random.nextInt(-1, 4), Damage.to(welcome.text(), random)));
            assertThat(read.rank()).isBetween(0, read.size() - 1);
        } catch (IOException refused) {
            assertThat(refused).isInstanceOfAny(ProtocolException.class, UnknownHostException.class);
        }
    }

    @Test
    void aPortCountsCallersWithoutItsSecret() throws Exception {
        List<String> dropped = new ArrayList<>();
        try (Door door = new Door(new Network("", 0, 0), LOOPBACK)) {
            FutureTask<Door.Call> accepting = new FutureTask<>(() -> door.accept(DEADLINE, () -> dropped.add("one")));
            new Thread(accepting).start();

            assertThat(Door.exists(door.name())).isTrue();
            assertThatThrownBy(() -> Door.call("x" + door.name(), DEADLINE)).hasMessageContaining("has not accepted");
            Door.call(door.name(), DEADLINE).close();
            accepting.get().close();
        }
        assertThat(dropped).hasSize(1);
    }

    private static ControlMessage nonsense(Random random) {
        Kind kind = random.nextBoolean() ? Kind.CARD : Kind.values()[random.nextInt(Kind.values().length)];
        return new ControlMessage(kind, random.nextInt(-1, 3), Damage.to("0", random));
    }
}
