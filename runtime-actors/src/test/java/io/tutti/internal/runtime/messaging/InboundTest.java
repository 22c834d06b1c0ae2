package io.tutti.internal.runtime.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.internal.data.Region;
import io.tutti.internal.transport.LinkKind;
import io.tutti.internal.transport.LinkPlan;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.agrona.concurrent.UnsafeBuffer;

class InboundTest {

    @Property(tries = 200, seed = "2")
    void randomFramesAreCountedAndNeverWriteOutsideAReceive(@ForAll long seed) {
        LinkPlan plan = new LinkPlan(
                0, List.of(LinkKind.RING), Path.of("."), InetAddress.getLoopbackAddress(), 1, Duration.ofSeconds(9));
        Messaging messaging = new Messaging(plan, () -> true);
        messaging.connect(List.of(messaging.card()));
        Inbound inbound = new Inbound(messaging);
        byte[] memory = new byte[48];
        Receive receive = new Receive(messaging).from(0, 0, Envelope.ANY, Region.of(Buffer.of(memory, 16, 16)));
        UnsafeBuffer frame = new UnsafeBuffer(ByteBuffer.allocateDirect(64));
        Random random = new Random(seed);
        long[] edges = {0, 0, 0, 1, 8, 16, 17, -1, Long.MAX_VALUE, Long.MIN_VALUE};

        for (int i = 0; i < 200; i++) {
            if (receive.isReached()) {
                receive.start();
            }
            for (int offset = 0; offset < frame.capacity(); offset += Long.BYTES) {
                frame.putLong(offset, edges[random.nextInt(edges.length)]);
            }
            frame.putByte(0, (byte) random.nextInt(Frame.PROBE + 2));
            inbound.onFrame(0, frame.addressOffset(), 8 * random.nextInt(9));
        }

        assertThat(inbound.malformedFrames()).isPositive();
        assertThat(Arrays.copyOfRange(memory, 0, 16)).containsOnly(0);
        assertThat(Arrays.copyOfRange(memory, 32, 48)).containsOnly(0);
    }
}
