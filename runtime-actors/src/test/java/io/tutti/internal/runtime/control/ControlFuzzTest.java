package io.tutti.internal.runtime.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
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
        List<ControlMessage> messages = Stream.generate(() -> new ControlMessage(
                        kinds[random.nextInt(kinds.length)], random.nextInt(), "é\n€".repeat(random.nextInt(5))))
                .limit(4)
                .toList();
        ByteArrayOutputStream wire = new ByteArrayOutputStream();
        ControlChannel sender = channel(new byte[0], wire);
        for (ControlMessage message : messages) {
            sender.send(message);
        }
        byte[] bytes = wire.toByteArray();
        assertThat(readAll(bytes)).isEqualTo(messages);

        List<ControlMessage> beforeCut = readAll(Arrays.copyOf(bytes, random.nextInt(bytes.length)));
        assertThat(beforeCut).isEqualTo(messages.subList(0, Math.min(beforeCut.size(), 3)));
        bytes[random.nextInt(bytes.length)] ^= (byte) (1 + random.nextInt(255));
        assertThat(readAll(bytes)).isNotEqualTo(messages);
    }

    private static List<ControlMessage> readAll(byte[] bytes) throws IOException {
        ControlChannel channel = channel(bytes, OutputStream.nullOutputStream());
        List<ControlMessage> messages = new ArrayList<>();
        assertThatThrownBy(() -> {
                    while (true) {
                        messages.add(channel.receive());
                    }
                })
                .isInstanceOf(IOException.class);
        return messages;
    }

    private static ControlChannel channel(byte[] input, OutputStream output) throws IOException {
        return new ControlChannel(new Socket() {
            @Override
            public void setTcpNoDelay(boolean on) {}

            @Override
            public InputStream getInputStream() {
                return new ByteArrayInputStream(input);
            }

            @Override
            public OutputStream getOutputStream() {
                return output;
            }
        });
    }
}
