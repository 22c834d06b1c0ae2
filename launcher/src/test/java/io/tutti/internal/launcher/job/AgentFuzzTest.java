package io.tutti.internal.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.internal.launcher.hosts.Binding;
import io.tutti.internal.launcher.program.Program;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class AgentFuzzTest {
    private static final List<Serializable> MESSAGES = List.of(
            new NodeLauncher.Share(List.of(0, 0), 4, true, Binding.NONE, Map.of("A", "b"), "/work"),
            new AgentChannel.Note(1, "is bound"),
            new NodeLauncher.Site("host", "/memory", "beacon"),
            new AgentChannel.Reach(List.of("one", "two")),
            new AgentChannel.Start(1, new RankCommand(new Program(Program.Kind.COMMAND, List.of(), List.of("true")))),
            new AgentChannel.Bytes(1, true, new byte[20]),
            new AgentChannel.Exit(1, 7),
            new AgentChannel.Kill(1),
            new AgentChannel.Heartbeat());

    @Property(tries = 1000, seed = "17")
    void aDamagedMessageEndsInAnIoExceptionAndNothingWorse(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Serializable message = MESSAGES.get(random.nextInt(MESSAGES.size()));
        byte[] bytes = encode(message);
        assertThat(readAll(bytes)).singleElement().hasSameClassAs(message);

        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            // Most of a message is names, and its lengths and values come last.
            int at =
                    bytes.length - 1 - random.nextInt(random.nextBoolean() ? bytes.length : Math.min(30, bytes.length));
            bytes[at] = (byte) (random.nextBoolean() ? random.nextInt(256) : 0x70 + random.nextInt(16));
        }
        assertThat(readAll(bytes)).doesNotContainNull();
    }

    @Test
    void whatIsNotOursOrTooLargeIsRefused() throws IOException {
        for (Serializable message :
                List.of(new File("a"), new AgentChannel.Bytes(0, false, new byte[2 << 20]), "text")) {
            AgentChannel channel = channel(encode(message));
            assertThatThrownBy(() -> channel.receive(AgentChannel.Bytes.class)).isInstanceOf(ProtocolException.class);
        }
        InputStream endlessLine = new ByteArrayInputStream(new byte[2 << 20]);
        assertThatThrownBy(() -> RemoteShell.readLine(endlessLine, Agent.GREETING))
                .hasMessageContaining("a line of more than");
    }

    private static byte[] encode(Serializable message) throws IOException {
        ByteArrayOutputStream wire = new ByteArrayOutputStream();
        new AgentChannel(InputStream.nullInputStream(), wire).send(message);
        return wire.toByteArray();
    }

    private static List<Serializable> readAll(byte[] bytes) {
        List<Serializable> messages = new ArrayList<>();
        assertThatThrownBy(() -> {
                    for (AgentChannel channel = channel(bytes); ; ) {
                        messages.add(channel.receive(Serializable.class));
                    }
                })
                .isInstanceOf(IOException.class);
        return messages;
    }

    private static AgentChannel channel(byte[] input) throws IOException {
        return new AgentChannel(new ByteArrayInputStream(input), OutputStream.nullOutputStream());
    }
}
