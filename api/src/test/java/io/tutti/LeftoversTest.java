package io.tutti;

import static io.tutti.Checks.one;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.internal.control.diagnosis.FinalizeReport;
import io.tutti.internal.runtime.Rank;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the end of a job says about the messages of collectives. */
@Timeout(30)
class LeftoversTest {
    private final Ranks ranks = Ranks.onNodes(0, 0);
    private final SortedMap<Integer, FinalizeReport> reports = new ConcurrentSkipListMap<>();

    @AfterEach
    void close() {
        ranks.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBroadcastThatOnlyItsRootCalledIsReported(boolean closesCommunicator) {
        ranks.run(mpi -> {
            Communicator pair = mpi.world().duplicate();
            pair.setName("pair");
            pair.barrier();
            mpi.world().barrier();
            if (pair.rank() == 0) {
                pair.broadcast(one(7), 0);
            }
            mpi.world().barrier();
            if (closesCommunicator) {
                pair.close();
            }
            noteFinalizeReport(mpi);
        });

        assertThat(FinalizeReport.warnings(reports)).containsExactly("""
                rank 1 closed with work unfinished:
                  not received: 4 bytes from rank 0 in a collective on pair""");
    }

    @Test
    void soIsOneThatCameAfterItsReceiverHadClosed() {
        ranks.run(this::noteFinalizeReport);
        ranks.run(mpi -> {
            if (mpi.world().rank() == 0) {
                mpi.world().broadcast(one(7), 0);
                noteFinalizeReport(mpi);
            }
        });

        assertThat(FinalizeReport.warnings(reports)).containsExactly("""
                rank 1 closed with work unfinished:
                  not received: a message from rank 0 in a collective on world, which came too late""");
    }

    @Test
    void aCollectiveThatEndsAfterItsCommunicatorHasClosedIsNot() {
        ranks.run(mpi -> {
            Communicator pair = mpi.world().duplicate();
            int[] value = {pair.rank() == 0 ? 7 : 0};
            if (pair.rank() == 0) {
                pair.broadcast(one(1), 0);
                pair.nonBlocking().broadcast(Buffer.of(value), 0).await();
                mpi.world().barrier();
            } else {
                mpi.world().barrier();
                pair.broadcast(one(0), 0);
                Request late = pair.nonBlocking().broadcast(Buffer.of(value), 0);
                pair.close();
                late.await();
            }
            assertThat(value).containsExactly(7);
            mpi.world().barrier();
            noteFinalizeReport(mpi);
        });

        assertThat(FinalizeReport.warnings(reports)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMessageToAClosedCommunicatorIsReportedUnlessThatWasRevoked(boolean isRevoked) {
        ranks.run(mpi -> {
            Communicator pair = mpi.world().duplicate();
            if (pair.rank() == 0) {
                pair.send(one(7), 1, 4);
            }
            mpi.world().barrier();
            if (isRevoked) {
                pair.recovery().revoke();
            }
            if (mpi.world().rank() == 1) {
                pair.setName("pair");
                pair.close();
            }
            mpi.world().barrier();
            if (mpi.world().rank() == 0 && !isRevoked) {
                pair.send(one(7), 1, 5);
            }
            mpi.world().barrier();
            noteFinalizeReport(mpi);
        });

        assertThat(FinalizeReport.warnings(reports)).isEqualTo(isRevoked ? List.of() : List.of("""
                rank 1 closed with work unfinished:
                  not received: 4 bytes from rank 0 with tag 4 on pair
                  not received: 4 bytes from rank 0 with tag 5 on a communicator that was closed"""));
    }

    private void noteFinalizeReport(Mpi mpi) {
        Rank rank = mpi.world().context.instance().rank();
        rank.progress().enter();
        try {
            reports.put(rank.number(), rank.leftovers().report(2));
        } finally {
            rank.progress().exit();
        }
    }
}
