package io.tutti.internal.tracing.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EncodingTest {
    @ParameterizedTest
    @CsvSource({
        "U8, 200, c8",
        "C32, 0, 00",
        "C32, 255, 01ff",
        "C32, 300, 022c01",
        "C32, -1, ff",
        "C32, -2, 04feffffff",
        "C64, 4294967295, 04ffffffff",
        "C64, -1, ff",
        "C64, -2, 08feffffffffffffff",
        "S64, 5, 0105",
        "S64, -1, 08ffffffffffffffff"
    })
    void aNumberHasTheBytesThatTheFormatSays(Encoding encoding, long value, String hex) {
        byte[] bytes = new byte[Encoding.MAX_BYTES];
        int length = encoding.put(new UnsafeBuffer(bytes), 0, value);

        assertThat(HexFormat.of().formatHex(bytes, 0, length)).isEqualTo(hex);
        assertThat(Arrays.copyOfRange(bytes, length, bytes.length)).isEqualTo(new byte[bytes.length - length]);
        assertThat(encoding.get(ByteBuffer.wrap(bytes))).isEqualTo(value);
    }
}
