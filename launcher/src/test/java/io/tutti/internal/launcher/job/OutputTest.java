package io.tutti.internal.launcher.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OutputTest {
    private final ByteArrayOutputStream sink = new ByteArrayOutputStream();
    private final Output output = new Output(Duration.ofMillis(50));

    @Test
    void aLoneWritersBytesPassUnchangedHoweverLongTheirLines() throws Exception {
        byte[] bytes = new byte[10 << 20];
        new Random(1).nextBytes(bytes);
        Arrays.fill(bytes, 1000, 9 << 20, (byte) 'x');

        output.relay(1, new ByteArrayInputStream(bytes), sink);
        output.drain();

        assertThat(sink.toByteArray()).isEqualTo(bytes);
    }

    @Test
    void aLineThatKeepsOthersWaitingIsPrintedAgainWhole() throws Exception {
        try (PipedOutputStream first = new PipedOutputStream()) {
            output.relay(0, new PipedInputStream(first), sink);
            first.write("working...".getBytes(UTF_8));
            first.flush();
            awaitOutput("working...");
            output.relay(1, new ByteArrayInputStream("news\n".getBytes(UTF_8)), sink);
            awaitOutput("news\n");
            first.write(" done\n".getBytes(UTF_8));
        }
        output.drain();

        assertThat(sink.toString(UTF_8)).isEqualTo("working...\nnews\nworking... done\n");
    }

    private void awaitOutput(String end) throws InterruptedException {
        while (!sink.toString(UTF_8).endsWith(end)) {
            Thread.sleep(5);
        }
    }
}
