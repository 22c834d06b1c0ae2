package io.tutti.internal.control.join;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PmiFuzzTest {
    private static final String OPENING = """
            cmd=initack
            cmd=set size=2
            cmd=set rank=1
            cmd=set debug=0
            cmd=response_to_init rc=0
            cmd=my_kvsname kvsname=job
            cmd=put_result rc=0
            cmd=barrier_out
            """;

    @Property(tries = 1000, seed = "11")
    void damagedRepliesGiveCardsOrAnIoException(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<String> cards = List.of("é €".repeat(random.nextInt(61)), "own");
        StringBuilder replies = new StringBuilder(OPENING);
        for (String card : cards) {
            for (String piece : (HexFormat.of().formatHex(card.getBytes(UTF_8)) + ".").split("(?<=\\G.{240})", 0)) {
                replies.append("cmd=get_result rc=0 value=").append(piece).append('\n');
            }
        }
        assertThat(gather(bytes(replies.toString()))).isEqualTo(cards);

        try {
            assertThat(gather(bytes(Damage.to(replies.toString(), random)))).isNotEmpty();
        } catch (IOException refused) {
            assertThat(refused).hasMessageContaining("PMI");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "cmd=get_result value=\n", "cmd=get_result value=%s\n"})
    void aServerThatNeverEndsIsRefused(String refrain) {
        byte[] loop = refrain.formatted("0".repeat(240)).getBytes(UTF_8);
        InputStream endless = new InputStream() {
            private int next;

            @Override
            public int read() {
                return loop[next++ % loop.length];
            }
        };

        assertThatThrownBy(() -> gather(new SequenceInputStream(bytes(OPENING), endless)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("PMI server");
    }

    private static InputStream bytes(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    private static List<String> gather(InputStream replies) throws IOException {
        Pmi pmi = new Pmi(replies, OutputStream.nullOutputStream(), Map.of("PMI_ID", "1"), Duration.ofSeconds(1));
        try {
            List<String> cards = new ArrayList<>(pmi.allgather("own"));
            assertThat(pmi.place().rank()).isBetween(0, cards.size() - 1);
            return cards;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
