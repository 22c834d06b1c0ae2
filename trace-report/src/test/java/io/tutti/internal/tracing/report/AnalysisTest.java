package io.tutti.internal.tracing.report;

import static io.tutti.internal.tracing.format.Event.MPI_IRECV;
import static io.tutti.internal.tracing.format.Event.MPI_IRECV_REQUEST;
import static io.tutti.internal.tracing.format.Event.MPI_ISEND;
import static io.tutti.internal.tracing.format.Otf2.Role.CODE;
import static io.tutti.internal.tracing.format.Otf2.Role.POINT_TO_POINT;
import static io.tutti.internal.tracing.read.MadeUpTrace.WORLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.tracing.format.Event;
import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.format.Otf2.CollectiveOp;
import io.tutti.internal.tracing.format.Otf2.Role;
import io.tutti.internal.tracing.read.Archive;
import io.tutti.internal.tracing.read.MadeUpTrace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnalysisTest {
    private static final int NO_ROOT = -1;

    private MadeUpTrace trace;
    private Analysis analysis;

    @BeforeEach
    void beginTrace(@TempDir Path directory) throws IOException {
        trace = new MadeUpTrace(directory, 3);
        for (int rank = 0; rank < 3; rank++) {
            trace.rank(rank).enter(0, "main", CODE);
        }
    }

    @Test
    void blamesLateSendersAndLateReceiversButNobodyForABufferedSend() throws IOException {
        trace.rank(0).send(100, 110, 1, WORLD, 8).send(200, 300, 1, WORLD, 16).send(400, 410, 1, WORLD, 32);
        trace.rank(1)
                .receive(30, 120, 0, WORLD, 8)
                .receive(280, 310, 0, WORLD, 16)
                .receive(500, 510, 0, WORLD, 32);

        assertThat(waits())
                .containsExactlyInAnyOrder(
                        "1 waited 70 for 0 in MPI_Recv: LATE_SENDER", "0 waited 80 for 1 in MPI_Send: LATE_RECEIVER");
        assertThat(traffic()).containsExactly("0 to 1: 3 messages of 56, 0 accesses of 0");
        assertThat(analysis.notes).isEmpty();
    }

    @Test
    void pairsReceivesInTheOrderOfTheirStarts() throws IOException {
        trace.rank(0).send(100, 101, 1, WORLD, 8).send(200, 201, 1, WORLD, 8);
        trace.rank(1).at(10, MPI_IRECV_REQUEST, 1).at(11, MPI_IRECV_REQUEST, 2);
        trace.rank(1)
                .enter(50, "second", POINT_TO_POINT)
                .at(210, MPI_IRECV, 0, WORLD, 7, 8, 2)
                .leave(210);
        trace.rank(1)
                .enter(220, "first", POINT_TO_POINT)
                .at(221, MPI_IRECV, 0, WORLD, 7, 8, 1)
                .leave(221);

        assertThat(waits()).containsExactly("1 waited 150 for 0 in second: LATE_SENDER");
    }

    @Test
    void blamesOnlyTheLatestPartnerOfOneCall() throws IOException {
        trace.rank(0).at(1, MPI_IRECV_REQUEST, 1).at(2, MPI_ISEND, 2, WORLD, 7, 8, 2);
        trace.rank(0).enter(10, "MPI_Waitall", POINT_TO_POINT).at(60, MPI_IRECV, 1, WORLD, 7, 8, 1);
        trace.rank(0).at(95, Event.MPI_ISEND_COMPLETE, 2).leave(95);
        trace.rank(1).send(50, 51, 0, WORLD, 8);
        trace.rank(2).receive(90, 99, 0, WORLD, 8);

        assertThat(waits()).containsExactly("0 waited 80 for 2 in MPI_Waitall: LATE_RECEIVER");
        assertThat(analysis.timelines.get(0).waiting).isEqualTo(80);
    }

    @Test
    void forgetsCancelledRequestsAndIsNotHeldUpByOneThatNeverEnds() throws IOException {
        trace.rank(0).at(1, MPI_ISEND, 1, WORLD, 7, 64, 1).at(2, Event.MPI_REQUEST_CANCELLED, 1);
        trace.rank(0).send(100, 101, 1, WORLD, 8);
        trace.rank(1).at(1, MPI_IRECV_REQUEST, 1).receive(10, 110, 0, WORLD, 8);

        assertThat(waits()).containsExactly("1 waited 90 for 0 in MPI_Recv: LATE_SENDER");
        assertThat(traffic()).containsExactly("0 to 1: 1 messages of 8, 0 accesses of 0");
    }

    /** Ranks 0, 1 and 2 arrive at 20, 10 and 50. */
    @ParameterizedTest
    @CsvSource({
        "ALLREDUCE, -1, 0 waited 30 for 2; 1 waited 40 for 2",
        "BCAST, 0, 1 waited 10 for 0",
        "REDUCE, 1, 1 waited 40 for 2",
        "SCAN, -1, 1 waited 10 for 0",
        "DESTROY_HANDLE, -1, ''"
    })
    void blamesWhomACollectiveNeeds(CollectiveOp operation, int root, String expected) throws IOException {
        trace.rank(0).collective(20, 60, operation, WORLD, root);
        trace.rank(1).collective(10, 60, operation, WORLD, root);
        trace.rank(2).collective(50, 60, operation, WORLD, root);

        assertThat(String.join("; ", waits()).replaceAll(" in \\w+: LATE_AT_COLLECTIVE", ""))
                .isEqualTo(expected);
    }

    @Test
    void blamesANonBlockingCollectiveOnTheLastToStartIt() throws IOException {
        int pair = trace.comm("pair", 2, 0);
        for (int rank : new int[] {0, 2}) {
            trace.rank(rank).at(10 + 20 * rank, Event.NON_BLOCKING_COLLECTIVE_REQUEST, 4);
            trace.rank(rank).enter(15 + 30 * rank, "MPI_Wait", POINT_TO_POINT);
            trace.rank(rank)
                    .at(80, Event.NON_BLOCKING_COLLECTIVE_COMPLETE, 0, pair, NO_ROOT, 0, 0, 4)
                    .leave(80);
        }

        assertThat(waits()).containsExactly("0 waited 35 for 2 in MPI_Wait: LATE_AT_COLLECTIVE");
    }

    @Test
    void translatesTheRanksOfCommunicatorsAndWindows() throws IOException {
        int reversed = trace.comm("reversed", 2, 1, 0);
        int inter = trace.intercomm(new long[] {0}, new long[] {2, 1});
        int window = trace.window(reversed);
        trace.rank(0)
                .send(1, 2, 0, reversed, 8)
                .send(3, 4, 1, inter, 16)
                .collective(5, 30, CollectiveOp.BCAST, inter, 1);
        trace.rank(2).receive(5, 6, 2, reversed, 8).collective(7, 8, CollectiveOp.BCAST, inter, Otf2.ROOT_THIS_GROUP);
        trace.rank(1).receive(5, 6, 0, inter, 16).collective(20, 21, CollectiveOp.BCAST, inter, Otf2.ROOT_SELF);
        trace.rank(2).at(40, Event.RMA_PUT, window, 1, 100, 1).at(41, Event.RMA_GET, window, 2, 200, 2);

        assertThat(waits()).containsExactly("0 waited 15 for 1 in BCAST: LATE_AT_COLLECTIVE");
        assertThat(traffic())
                .containsExactly(
                        "0 to 1: 1 messages of 16, 0 accesses of 0",
                        "0 to 2: 1 messages of 8, 1 accesses of 200",
                        "2 to 1: 0 messages of 0, 1 accesses of 100");
        assertThat(analysis.notes).isEmpty();
    }

    @Test
    void findsTheLastAtAFence() throws IOException {
        int window = trace.window(trace.comm("pair", 0, 1));
        for (int rank = 0; rank < 2; rank++) {
            trace.rank(rank).enter(10 + 25 * rank, "MPI_Win_fence", Role.RMA);
            trace.rank(rank)
                    .at(40, Event.RMA_COLLECTIVE_END, 0, 3, window, NO_ROOT, 0, 0)
                    .leave(40);
        }

        assertThat(waits()).containsExactly("0 waited 25 for 1 in MPI_Win_fence: LATE_AT_COLLECTIVE");
    }

    @Test
    void catchesUpWithARankThatPausedItsMeasurement() throws IOException {
        int pair = trace.comm("pair", 0, 1);
        trace.rank(0).receive(10, 20, 1, WORLD, 8).collective(30, 40, CollectiveOp.BARRIER, pair, NO_ROOT);
        trace.rank(0).receive(60, 80, 1, WORLD, 8).collective(81, 99, CollectiveOp.BARRIER, pair, NO_ROOT);
        trace.rank(1).at(5, Event.MEASUREMENT_ON_OFF, Otf2.MEASUREMENT_OFF);
        trace.rank(1).at(50, Event.MEASUREMENT_ON_OFF, Otf2.MEASUREMENT_ON);
        trace.rank(1).send(70, 71, 0, WORLD, 8).collective(90, 99, CollectiveOp.BARRIER, pair, NO_ROOT);

        assertThat(waits())
                .containsExactly(
                        "0 waited 10 for 1 in MPI_Recv: LATE_SENDER",
                        "0 waited 9 for 1 in BARRIER: LATE_AT_COLLECTIVE");
        assertThat(analysis.notes)
                .contains("Receives without a recorded send: 1.", "Collective calls without all their partners: 1.");
    }

    @Test
    void totalsTheWholeRunWhenTheTimelineHoldsOnlyAPart() throws IOException {
        for (int start = 0; start < 1000; start += 100) {
            trace.rank(0).enter(start, "step", CODE).enter(start + 10, "MPI_Test", POINT_TO_POINT);
            trace.rank(0).leave(start + 40).leave(start + 50);
        }
        analysis = Analysis.of(Archive.open(trace.write()), new Excerpt(300, 4));

        assertThat(analysis.profiles.get(1))
                .extracting("count", "time", "own", "longest")
                .containsExactly(10L, 500L, 200L, 50L);
        assertThat(analysis.timelines.get(0).rows)
                .extracting(row -> row.stream().map(span -> span.start).toList())
                .containsExactly(List.of(310L, 410L), List.of(0L), List.of(300L, 400L));
        assertThat(analysis.notes).singleElement().asString().startsWith("The timeline shows");
    }

    private List<String> waits() throws IOException {
        analysis = Analysis.of(Archive.open(trace.write()), new Excerpt(0, Report.TIMELINE_CAPACITY));
        List<String> lines = new ArrayList<>();
        analysis.waits.totals().forEach((key, tally) -> {
            String call = analysis.definitions.regions().get(key.region()).name();
            lines.add("%d waited %d for %d in %s: %s"
                    .formatted(key.waiter(), tally.amount, key.culprit(), call, key.cause()));
        });
        return lines;
    }

    private List<String> traffic() {
        return analysis.communication.traffic.pairs().stream()
                .map(pair -> "%d to %d: %d messages of %d, %d accesses of %d"
                        .formatted(
                                pair.from(),
                                pair.to(),
                                pair.messages().count,
                                pair.messages().amount,
                                pair.accesses().count,
                                pair.accesses().amount))
                .toList();
    }
}
