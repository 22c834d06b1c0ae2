package io.tutti.internal.runtime.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class FarewellTest {

    @Test
    void aMessageThatCameAfterItsReceiverHadClosedIsListedWithTheRest() {
        Farewell sender = new Farewell(
                List.of(),
                Map.of(),
                List.of(new Farewell.Sent(1, 3, "with tag 5 on a b"), new Farewell.Sent(2, 1, "x")));
        Farewell early = new Farewell(List.of("pending: a collective on world"), Map.of(0, 2L), List.of());
        Farewell patient = new Farewell(List.of(), Map.of(0, 1L), List.of());

        SortedMap<Integer, Farewell> job = new TreeMap<>(Map.of(0, sender, 1, early, 2, patient));
        job.replaceAll((rank, farewell) -> Farewell.decode(farewell.encode()));

        assertThat(Farewell.warnings(job)).containsExactly("""
                rank 1 closed with work unfinished:
                  pending: a collective on world
                  not received: a message from rank 0 with tag 5 on a b, which came too late""");
    }
}
