package io.tutti.internal.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeysTest {
    private record Key(DayOfWeek day, String name) {}

    /** An identity hash code anywhere would change these numbers from one run to the next. */
    @Test
    void aKeysRankIsTheSameInEveryJvm() {
        List<Object> keys = Arrays.asList(
                null,
                "ann",
                42L,
                DayOfWeek.MONDAY,
                String.class,
                LocalDate.of(2020, 2, 29),
                new Key(DayOfWeek.FRIDAY, "bob"),
                List.of(DayOfWeek.MONDAY, 1),
                Map.of(DayOfWeek.MONDAY, Optional.of(DayOfWeek.SUNDAY), 2, 3),
                new byte[] {1, 2});

        assertThat(keys.stream().map(key -> Keys.rankOf(key, 1_000)))
                .containsExactly(668, 841, 969, 233, 165, 615, 726, 380, 270, 181);
    }

    @Test
    void equalSetsAgreeWhateverTheirOrder() {
        assertThat(Keys.rankOf(new LinkedHashSet<>(List.of("a", "b", "c")), 1_000))
                .isEqualTo(Keys.rankOf(new LinkedHashSet<>(List.of("c", "a", "b")), 1_000));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 1_000, 65_536})
    void keysWithAnyStrideSpreadEvenly(int stride) {
        int[] counts = new int[4];
        IntStream.range(0, 4_000).forEach(n -> counts[Keys.rankOf(n * stride, counts.length)]++);

        assertThat(IntStream.of(counts)).allMatch(count -> Math.abs(count - 1_000) < 100);
    }

    @Test
    void aKeyWithNoStableHashOrNoEndIsRefused() {
        List<Object> cycle = new ArrayList<>();
        cycle.add(cycle);

        assertThatThrownBy(() -> Keys.rankOf(List.of(new StringBuilder()), 2))
                .hasMessageStartingWith("a java.lang.StringBuilder cannot be a key");
        assertThatThrownBy(() -> Keys.rankOf(cycle, 2)).hasMessage("a key is nested more than 100 deep");
    }
}
