package io.tutti.internal.control.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.internal.control.protocol.ControlMessage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ControlFuzzTest {

    @Property(tries = 500, seed = "3")
    void damagedMessagesEndInAnIoExceptionAndNothingWorse(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        ControlMessage.Kind[] kinds = ControlMessage.Kind.values();
        List<ControlMessage> messages = Stream.generate(() -> ControlMessage.of(
                        kinds[random.nextInt(kinds.length)], random.nextInt(), "é\n€".repeat(random.nextInt(5)), "x"))
                .limit(4)
                .toList();
        ByteArrayOutputStream wire = new ByteArrayOutputStream();
        messages.forEach(message -> wire.writeBytes(MessageCodec.encode(message)));
        byte[] bytes = wire.toByteArray();
        assertThat(readAll(bytes)).isEqualTo(messages);

        List<ControlMessage> beforeCut = readAll(Arrays.copyOf(bytes, random.nextInt(bytes.length)));
        assertThat(beforeCut).isEqualTo(messages.subList(0, Math.min(beforeCut.size(), 3)));
        bytes[random.nextInt(bytes.length)] ^= (byte) (1 + random.nextInt(255));
        assertThat(readAll(bytes)).isNotEqualTo(messages);
    }

    private static List<ControlMessage> readAll(byte[] bytes) throws IOException {
        FrameReader frames = new FrameReader(new ByteArrayInputStream(bytes));
        List<ControlMessage> messages = new ArrayList<>();
        assertThatThrownBy(() -> {
                    while (true) {
                        messages.add(MessageCodec.decode(frames.read(ControlSession.STRANGER_LIMIT)));
                    }
                })
                .isInstanceOf(IOException.class);
        return messages;
    }
}
