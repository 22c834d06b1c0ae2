package io.tutti.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SocketSharesTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "7, 7", "63, 1", "63, 10"})
    void theWindowsTogetherFillTheBufferAndNoMore(int senders, int bulk) {
        SocketShares shares = new SocketShares(212_992);
        shares.addSenders(senders);
        shares.addBulkSenders(bulk);

        assertThat(bulk * shares.shareOf(true) + (senders - bulk) * shares.shareOf(false))
                .isBetween(212_000, 212_992);
    }
}
