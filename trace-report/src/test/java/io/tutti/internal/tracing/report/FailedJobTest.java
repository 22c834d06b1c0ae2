package io.tutti.internal.tracing.report;

import static io.tutti.internal.tracing.format.Otf2.Role.BARRIER;
import static io.tutti.internal.tracing.format.Otf2.Role.POINT_TO_POINT;
import static io.tutti.internal.tracing.read.MadeUpTrace.WORLD;
import static io.tutti.internal.tracing.read.MadeUpTrace.need;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.tracing.format.Otf2.CollectiveOp;
import io.tutti.internal.tracing.format.Otf2.Role;
import io.tutti.internal.tracing.format.RankStatus.Ending;
import io.tutti.internal.tracing.format.RankStatus.Need;
import io.tutti.internal.tracing.read.Archive;
import io.tutti.internal.tracing.read.MadeUpTrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the report says of ranks that ended early, and whom it blames for waits that never ended. */
class FailedJobTest {
    private static final long S = 1_000_000_000;

    @TempDir
    Path directory;

    private MadeUpTrace trace;
    private long[] caused;

    @BeforeEach
    void beginTrace() throws IOException {
        trace = new MadeUpTrace(directory, 4);
        for (int rank = 0; rank < 4; rank++) {
            trace.rank(rank).enter(0, "MPI_Init", Role.FUNCTION).leave(1);
        }
    }

    @Test
    void blamesTheRankThatIsMissingFromACollectiveAndNotItsNeighbors() throws IOException {
        hang(0, "MPI_Barrier", BARRIER, need("barrier", 1));
        hang(1, "MPI_Barrier", BARRIER, need("barrier", 3));
        hang(3, "MPI_Barrier", BARRIER, need("barrier", 2), need("barrier", 0));
        trace.rank(2).enter(S, "step", Role.CODE).ended(8 * S, Ending.EXITED);

        assertThat(notes())
                .containsExactly(
                        "4 of 4 ranks ended early.",
                        "Rank 2 never came: ranks 0, 1, 3 waited 7.000 s for it.",
                        "Ranks 0, 1, 3: exited without closing at 8.000 s, in MPI_Barrier for 7.000 s,"
                                + " waiting for rank 2.",
                        "Rank 2: exited without closing at 8.000 s, outside MPI in the region step, after MPI_Init.");
        assertThat(caused).containsExactly(0, 0, 21 * S, 0);
    }

    @Test
    void namesTheStartOfAChainOfWaitsThatNeverEnded() throws IOException {
        hang(0, "MPI_Recv", POINT_TO_POINT, need("", 1));
        hang(1, "MPI_Waitall", POINT_TO_POINT, need("", 0), need("", 3));
        hang(2, "MPI_Recv", POINT_TO_POINT, need("", 0, 1, 2, 3));
        trace.rank(3).ended(7 * S, Ending.KILLED);

        assertThat(notes())
                .contains(
                        "The first was rank 3, which was killed.",
                        "Rank 3 never came: ranks 0, 1 waited 7.000 s for it, directly or through others.",
                        "Rank 3: killed, last seen at 7.000 s, outside MPI, after MPI_Init.",
                        "Rank 2: exited without closing at 8.000 s, in MPI_Recv for 7.000 s,"
                                + " waiting for one or more of ranks 0, 1, 3.");
        assertThat(caused).containsExactly(0, 0, 0, 14 * S);
    }

    @Test
    void blamesAMemberThatDiedInTheCollective() throws IOException {
        hang(0, "MPI_Barrier", BARRIER, need("barrier", 1));
        hang(1, "MPI_Barrier", BARRIER, need("barrier", 2));
        hang(3, "MPI_Barrier", BARRIER, need("barrier", 2));
        trace.rank(2).enter(S, "MPI_Barrier", BARRIER).seenWaiting(S, 2 * S, need("barrier", 3));
        trace.rank(2).ended(2 * S, Ending.KILLED);

        assertThat(notes()).contains("Rank 2 never came: ranks 0, 1, 3 waited 7.000 s for it.");
    }

    @Test
    void blamesNobodyInADeadlock() throws IOException {
        hang(0, "MPI_Recv", POINT_TO_POINT, need("", 1));
        hang(1, "MPI_Recv", POINT_TO_POINT, need("", 2));
        hang(2, "MPI_Barrier", BARRIER, need("barrier", 3));
        hang(3, "MPI_Barrier", BARRIER, need("barrier", 1));

        assertThat(notes())
                .contains("It looks like a deadlock: rank 1 waited for rank 2, which waited for rank 1.")
                .noneMatch(note -> note.contains("never came"));
        assertThat(caused).containsOnly(0);
    }

    @Test
    void ranksThatWereSeenWaitingForEachOtherAtDifferentTimesAreNoDeadlock() throws IOException {
        trace.rank(0).enter(S, "MPI_Recv", POINT_TO_POINT).seenWaiting(S, S + 50, need("", 1));
        trace.rank(1).enter(S + 70, "MPI_Recv", POINT_TO_POINT).seenWaiting(S + 70, S + 90, need("", 0));
        trace.rank(0).ended(S + 100, Ending.UNKNOWN);
        trace.rank(1).ended(S + 100, Ending.UNKNOWN);

        assertThat(notes()).noneMatch(note -> note.contains("deadlock"));
    }

    @Test
    void countsAWaitThatFailedBecauseItsPartnerDiedButNotOneThatSucceeded() throws IOException {
        trace.rank(0).enter(S, "MPI_Recv", POINT_TO_POINT).seenWaiting(S, 3 * S, need("", 2));
        trace.rank(0).leave(4 * S).ended(5 * S, Ending.CLOSED);
        trace.rank(1).receive(S, 4 * S, 2, WORLD, 8).seenWaiting(S, S + 5, need("", 2));
        trace.rank(1).ended(5 * S, Ending.CLOSED);
        trace.rank(2).send(2 * S, 2 * S + 1, 1, WORLD, 8).ended(3 * S, Ending.KILLED);
        trace.rank(3).ended(5 * S, Ending.CLOSED);

        assertThat(notes())
                .startsWith(
                        "1 of 4 ranks ended early.",
                        "The first was rank 2, which was killed.",
                        "Rank 2 never came: rank 0 waited 3.000 s for it.");
        assertThat(caused).containsExactly(0, 0, 4 * S, 0);
    }

    @Test
    void aRankThatWasSlowToLeaveOneBarrierIsStillMissingFromTheNext() throws IOException {
        int pair = trace.comm("pair", 0, 1);
        trace.rank(0).collective(S, 2 * S, CollectiveOp.BARRIER, pair, -1);
        trace.rank(0).collective(2 * S + 1, 6 * S, CollectiveOp.BARRIER, pair, -1);
        trace.rank(0).seenWaiting(2 * S + 1, 5 * S, need("barrier", 1)).ended(7 * S, Ending.CLOSED);
        trace.rank(1).collective(S, 3 * S, CollectiveOp.BARRIER, pair, -1);
        trace.rank(1).seenWaiting(S, 2 * S, need("barrier", 0)).ended(5 * S, Ending.KILLED);

        assertThat(notes()).contains("Rank 1 never came: rank 0 waited 4.000 s for it.");
    }

    @Test
    void blamesTheOneRankThatIsNotAtAFenceButNobodyForALock() throws IOException {
        hang(0, "MPI_Win_fence", Role.RMA, need("window", 1, 2));
        hang(1, "MPI_Win_fence", Role.RMA, need("window", 0, 2));
        hang(3, "MPI_Win_lock", Role.RMA, need("window", 0, 1, 2));
        trace.rank(2).ended(8 * S, Ending.EXITED);

        assertThat(notes()).contains("Rank 2 never came: ranks 0, 1 waited 7.000 s for it.");
    }

    @Test
    void passesOnOnlyThePartOfAWaitInWhichItsCulpritWaitedToo() throws IOException {
        trace.rank(0).receive(10, 101, 1, WORLD, 8);
        trace.rank(1).receive(30, 81, 2, WORLD, 8).send(100, 101, 0, WORLD, 8);
        trace.rank(2).receive(5, 51, 3, WORLD, 8).send(80, 81, 1, WORLD, 8);
        trace.rank(3).send(50, 51, 2, WORLD, 8);

        notes();

        // Rank 3 holds up rank 2 from 5 to 50, and with it ranks 0 and 1 from 30 on.
        assertThat(caused).containsExactly(0, 20 + 20, 2 * 30, 45 + 2 * 20);
    }

    @Test
    void aTraceWithoutStatusesTellsWhichRanksLackTheirFinalize() throws IOException {
        for (int rank = 0; rank < 3; rank++) {
            trace.rank(rank).enter(S, "MPI_Finalize", Role.FUNCTION).leave(2 * S);
        }
        trace.rank(3).enter(S, "MPI_Recv", POINT_TO_POINT);

        assertThat(notes())
                .containsExactly(
                        "1 of 4 ranks ended early or had not ended yet.",
                        "Rank 3: no MPI_Finalize. The last call, MPI_Recv, began at 1.000 s.");
    }

    @Test
    void aDamagedStatusIsNoted() throws IOException {
        Path status = Files.writeString(directory.resolve("traces/1.status"), "something else");

        assertThat(notes()).contains("How rank 1 ended is not known: " + status + " is damaged.");
    }

    /** The rank waits in a call from second 1 until it is stopped at second 8. */
    private void hang(int rank, String call, Role role, Need... needs) throws IOException {
        trace.rank(rank).enter(S, call, role).seenWaiting(S, 8 * S, needs).ended(8 * S, Ending.EXITED);
    }

    private List<String> notes() throws IOException {
        Archive archive = Archive.open(trace.write());
        caused = Analysis.of(archive, new Excerpt(0, 100)).causedByRank();
        return Report.of(archive, Duration.ZERO).notes();
    }
}
