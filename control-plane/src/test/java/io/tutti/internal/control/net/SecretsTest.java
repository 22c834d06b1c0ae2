package io.tutti.internal.control.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.GeneralSecurityException;
import java.util.Random;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 36, 63, 64, 65, 200})
    void theHmacIsTheJdks(int keyLength) throws GeneralSecurityException {
        byte[] key = new byte[keyLength];
        byte[] message = new byte[3 * keyLength];
        Stream.of(key, message).forEach(new Random(keyLength)::nextBytes);
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));

        assertThat(Secrets.hmacSha256(key, message)).isEqualTo(mac.doFinal(message));
    }

    @Test
    void partsDoNotRunTogether() {
        assertThat(Secrets.derive("s", "ab", "c")).isNotEqualTo(Secrets.derive("s", "a", "bc"));
    }
}
