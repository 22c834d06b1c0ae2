package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncryptionTest {
    private static final Map<String, String> ON = Map.of("TUTTI_ENCRYPTION", "on");

    @Test
    void jobsThatBothEncryptConnectAndExchange() {
        connect(ON, ON, other -> {
            long[] out = LongStream.range(0, 100_000).toArray();
            long[] in = new long[out.length];
            other.get().sendReceive(Buffer.of(out), 0, 0, Buffer.of(in), 0, 0);
            assertThat(in).isEqualTo(out);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void jobsThatDisagreeAreRefusedWithThatCause(boolean doesServerEncrypt) {
        connect(
                doesServerEncrypt ? ON : Map.of(),
                doesServerEncrypt ? Map.of() : ON,
                other -> assertThatThrownBy(other::get).hasMessageContaining("differs in the setting encryption"));
    }

    private static void connect(
            Map<String, String> ofServer, Map<String, String> ofClient, Consumer<Supplier<Intercommunicator>> then) {
        try (Ranks server = new Ranks(ofServer, 0);
                Ranks client = new Ranks(ofClient, 0)) {
            CompletableFuture<String> name = new CompletableFuture<>();
            CompletableFuture<Void> serving = CompletableFuture.runAsync(() -> server.run(mpi -> {
                try (Port port = mpi.openPort()) {
                    name.complete(port.name());
                    then.accept(() -> mpi.world().processes().accept(port, 0));
                }
            }));
            client.run(mpi -> then.accept(() -> mpi.world().processes().connect(name.join(), 0)));
            serving.join();
        }
    }
}
