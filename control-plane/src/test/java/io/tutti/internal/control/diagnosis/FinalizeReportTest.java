package io.tutti.internal.control.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class FinalizeReportTest {

    @Test
    void aMessageThatCameAfterItsReceiverHadClosedIsListedWithTheRest() {
        FinalizeReport sender = new FinalizeReport(
                List.of(),
                Map.of(),
                List.of(new FinalizeReport.Sent(1, 3, "with tag 5 on a b"), new FinalizeReport.Sent(2, 1, "x")));
        FinalizeReport early = new FinalizeReport(List.of("pending: a collective on world"), Map.of(0, 2L), List.of());
        FinalizeReport patient = new FinalizeReport(List.of(), Map.of(0, 1L), List.of());

        SortedMap<Integer, FinalizeReport> job = new TreeMap<>(Map.of(0, sender, 1, early, 2, patient));
        job.replaceAll((rank, report) -> FinalizeReport.decode(report.encode()));

        assertThat(FinalizeReport.warnings(job)).containsExactly("""
                rank 1 closed with work unfinished:
                  pending: a collective on world
                  not received: a message from rank 0 with tag 5 on a b, which came too late""");
    }
}
