package io.tutti.internal.runtime.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.runtime.bootstrap.JobListener;
import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.runtime.control.ControlMessage.Kind;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The mesh of rank 0 of three. The test plays the other two, and strangers. */
class MeshTest implements JobListener {
    private static final Duration DEADLINE = Duration.ofSeconds(60);
    private static final int LENGTH = 512;

    private final BlockingQueue<String> news = new LinkedBlockingQueue<>();
    private final List<Socket> callers = new ArrayList<>();
    private Mesh mesh;

    @BeforeEach
    void listen() throws IOException {
        Placement placement =
                new Placement(0, List.of(0, 0, 0), "here", 3, InetAddress.getLoopbackAddress(), Path.of(""), "secret");
        mesh = new Mesh(placement, new Network("", 0, 0), this);
    }

    @AfterEach
    void close() {
        mesh.close();
        CloseHelper.closeAll(callers);
    }

    @Test
    void strangersAndMalformedMessagesAreDroppedAndCounted() throws Exception {
        for (byte[] hello : List.of(
                message(Kind.HELLO, 1, "guess"),
                message(Kind.HELLO, 3, "secret"),
                message(Kind.HELLO, 0, "secret"),
                message(Kind.LEFT, 1, "secret"))) {
            assertThat(call(hello).getInputStream().read()).isEqualTo(-1);
        }
        Socket first = joinBoth().get(0);

        Random random = new Random(13);
        for (int i = 0; i < 500; i++) {
            byte[] garbage = new byte[LENGTH];
            random.nextBytes(garbage);
            switch (i % 3) {
                case 0 -> garbage[0] = (byte) Kind.LOST.ordinal();
                case 1 ->
                    ByteBuffer.wrap(garbage)
                            .put((byte) (i % 2 == 0 ? 0 : -1 - random.nextInt(128)))
                            .putInt(2);
                default -> {}
            }
            first.getOutputStream().write(garbage);
        }
        first.getOutputStream().write(message(Kind.LEFT, 1, ""));

        assertThat(news.take()).isEqualTo("1 left");
        assertThat(mesh.dropped()).isEqualTo(504);
    }

    @Test
    void anAccusedRankHearsTheVerdictFromThoseThatItStillReaches() throws Exception {
        List<Socket> ranks = joinBoth();
        byte[] accusation = message(Kind.LOST, 2, "silent");

        ranks.get(0).getOutputStream().write(accusation);

        assertThat(news.take()).isEqualTo("2 failed: silent");
        assertThat(ranks.get(1).getInputStream().readNBytes(LENGTH)).isEqualTo(accusation);
    }

    private List<Socket> joinBoth() throws Exception {
        List<Socket> ranks = List.of(call(message(Kind.HELLO, 1, "secret")), call(message(Kind.HELLO, 2, "secret")));
        mesh.connect(List.of(), DEADLINE);
        return ranks;
    }

    private Socket call(byte[] hello) throws IOException {
        Socket caller = Network.connect(Network.parseEndpoint(mesh.card()), DEADLINE);
        callers.add(caller);
        caller.getOutputStream().write(hello);
        return caller;
    }

    private static byte[] message(Kind kind, int number, String text) {
        return ByteBuffer.allocate(LENGTH)
                .put((byte) kind.ordinal())
                .putInt(number)
                .put(text.getBytes(UTF_8))
                .array();
    }

    @Override
    public void onLeft(int rank) {
        news.add(rank + " left");
    }

    @Override
    public void onFailed(int rank, String cause) {
        news.add(rank + " failed: " + cause);
    }

    @Override
    public void onJobFailed(String cause) {
        news.add(cause);
    }
}
