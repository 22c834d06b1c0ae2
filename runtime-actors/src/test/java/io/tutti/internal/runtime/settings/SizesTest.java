package io.tutti.internal.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizesTest {

    @ParameterizedTest
    @CsvSource({
        "0, 0",
        "0M, 0",
        "010, 10",
        "0000000010K, 10240",
        "1073741824, 1073741824",
        "64k, 65536",
        "64K, 65536",
        "3m, 3145728",
        "1024M, 1073741824",
        "64 MiB, 67108864",
        "64MB, 64000000",
        "1.5K, 1536",
        "8G, 8589934592"
    })
    void readsWhatSettingsAndOptionsTake(String text, long bytes) {
        assertThat(Sizes.parse(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "K", "huge", "-1", "-1K", "8Q", "1K1", "9000000000G"})
    void quotesWhatIsNoSize(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sizes.parse(text))
                .withMessageStartingWith("'" + text + "' is not a size");
    }
}
