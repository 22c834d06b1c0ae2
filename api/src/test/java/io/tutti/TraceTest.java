package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.tracing.read.Definitions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What each call leaves in a trace. Codes are those of OTF2. */
class TraceTest {
    @TempDir
    static Path directory;

    static Recorded trace;

    @BeforeAll
    static void record() throws IOException {
        TracedProgram.run(directory);
        trace = new Recorded(directory);
    }

    private static void assertPart(int rank, String part, String expected) {
        assertThat(trace.of(rank, part))
                .containsExactlyElementsOf(expected.lines().toList());
    }

    @Test
    void blockingMessages() {
        assertPart(0, "blocking", """
                MPI_Send [SEND peer=2 tag=7 bytes=300]
                MPI_Ssend [SEND peer=2 tag=8 bytes=8]
                MPI_Bsend [SEND peer=2 tag=9 bytes=12]
                MPI_Send [SEND peer=2 tag=10 bytes=16]
                MPI_Send
                MPI_Send
                MPI_Sendrecv_replace [SEND peer=1 tag=11 bytes=20, RECV peer=2 tag=11 bytes=20]
                MPI_Send [SEND peer=1 tag=12 bytes=9]
                MPI_Recv [RECV peer=2 tag=12 bytes=9]
                """);
        assertThat(trace.of(2, "blocking"))
                .startsWith(
                        "MPI_Recv [RECV peer=0 tag=7 bytes=300]",
                        "MPI_Recv [RECV peer=0 tag=8 bytes=8]",
                        "MPI_Probe",
                        "MPI_Recv [RECV peer=0 tag=9 bytes=12]",
                        "MPI_Mprobe",
                        "MPI_Mrecv [IRECV_REQUEST, IRECV peer=0 tag=10 bytes=16]");
    }

    @Test
    void aRequestEndsOnceWhereTheProgramLearnsOfIt() {
        assertPart(1, "requests", """
                MPI_Irecv [IRECV_REQUEST]
                MPI_Test [REQUEST_TEST]
                MPI_Cancel
                MPI_Wait [REQUEST_CANCELLED]
                MPI_Irecv [IRECV_REQUEST]
                MPI_Isend [ISEND peer=2 tag=21 bytes=24]
                MPI_Waitall [IRECV peer=0 tag=21 bytes=24, ISEND_COMPLETE]
                MPI_Isendrecv [IRECV_REQUEST, ISEND peer=2 tag=22 bytes=4]
                MPI_Waitany [ISEND_COMPLETE, IRECV peer=0 tag=22 bytes=4]
                MPI_Ireduce [NON_BLOCKING_REQUEST]
                MPI_Wait [NON_BLOCKING_COMPLETE op=12 root=1 sent=8 received=8]
                """);
    }

    @Test
    void persistentAndPartitionedOperations() {
        assertPart(1, "persistent", """
                MPI_Send_init
                MPI_Recv_init
                MPI_Startall [ISEND peer=2 tag=30 bytes=4, IRECV_REQUEST]
                MPI_Waitall [ISEND_COMPLETE, IRECV peer=0 tag=30 bytes=4]
                MPI_Startall [ISEND peer=2 tag=30 bytes=4, IRECV_REQUEST]
                MPI_Waitall [ISEND_COMPLETE, IRECV peer=0 tag=30 bytes=4]
                MPI_Barrier_init
                MPI_Start [NON_BLOCKING_REQUEST]
                MPI_Wait [NON_BLOCKING_COMPLETE op=0]
                MPI_Psend_init
                MPI_Precv_init
                MPI_Startall [ISEND peer=2 tag=31 bytes=16, IRECV_REQUEST]
                MPI_Pready
                MPI_Waitall [ISEND_COMPLETE, IRECV peer=0 tag=31 bytes=16]
                """);
    }

    @Test
    void collectivesWithTheirRootsAndSizes() {
        assertPart(1, "collectives", """
                MPI_Barrier [BEGIN, END op=0]
                MPI_Bcast [BEGIN, END op=1 root=1 sent=8]
                MPI_Gather [BEGIN, END op=2 root=2 sent=4]
                MPI_Gatherv [BEGIN, END op=3 root=1 sent=8 received=24]
                MPI_Scatter [BEGIN, END op=4 root=0 received=4]
                MPI_Scatterv [BEGIN, END op=5 root=1 sent=24 received=8]
                MPI_Allgather [BEGIN, END op=6 sent=4 received=12]
                MPI_Allgatherv [BEGIN, END op=7 sent=8 received=24]
                MPI_Alltoall [BEGIN, END op=8 sent=12 received=12]
                MPI_Alltoallv [BEGIN, END op=9 sent=24 received=24]
                MPI_Alltoallw [BEGIN, END op=10 sent=24 received=24]
                MPI_Allreduce [BEGIN, END op=11 sent=4 received=4]
                MPI_Reduce [BEGIN, END op=12 root=1 sent=8 received=8]
                MPI_Reduce_scatter [BEGIN, END op=13 sent=24 received=8]
                MPI_Scan [BEGIN, END op=14 sent=4 received=4]
                MPI_Exscan [BEGIN, END op=15 sent=4 received=4]
                MPI_Reduce_scatter_block [BEGIN, END op=16 sent=12 received=4]
                """);
    }

    @Test
    void aCallOfSeveralCollectivesIsOne() {
        assertPart(1, "composites", """
                MPI_Gatherv [BEGIN, END op=3 root=1 sent=8 received=24]
                MPI_Bcast [BEGIN, END op=1 root=2 received=9]
                """);
    }

    @Test
    void communicatorsAndTheRootsOfAnIntercommunicator() {
        assertPart(0, "communicators", """
                MPI_Comm_split [BEGIN, COMM_CREATE, END op=17]
                MPI_Intercomm_create [BEGIN, COMM_CREATE, END op=17]
                MPI_Bcast [BEGIN, END op=1 root=1 received=4]
                MPI_Send [SEND peer=0 tag=41 bytes=4]
                MPI_Comm_free [BEGIN, COMM_DESTROY, END op=18]
                MPI_Comm_free [BEGIN, COMM_DESTROY, END op=18]
                MPI_Comm_create_from_group [BEGIN, COMM_CREATE, END op=17]
                MPI_Dist_graph_create [BEGIN, COMM_CREATE, END op=17]
                MPI_Neighbor_allgather
                MPI_Comm_free [BEGIN, COMM_DESTROY, END op=18]
                MPI_Comm_free [BEGIN, COMM_DESTROY, END op=18]
                """);
        assertThat(trace.of(1, "communicators")).contains("MPI_Bcast [BEGIN, END op=1 root=-2 sent=4]");
        assertThat(trace.of(2, "communicators")).contains("MPI_Bcast [BEGIN, END op=1 root=-3]");
        assertThat(trace.definitions.comms())
                .hasSize(6)
                .contains(
                        new Definitions.Comm("world", List.of(0, 1, 2), List.of()),
                        new Definitions.Comm("bridge", List.of(0), List.of(2, 1)));
    }

    @Test
    void epochsWithTheirLevelsAndLocks() {
        assertPart(1, "epochs", """
                MPI_Win_create [BEGIN, WIN_CREATE, END op=17 sync_level=1]
                MPI_Win_fence [BEGIN, END op=0 sync_level=3]
                MPI_Put [PUT peer=2 bytes=16]
                MPI_Get [GET peer=0 bytes=24]
                MPI_Win_fence [BEGIN, OP_COMPLETE_BLOCKING, OP_COMPLETE_REMOTE, OP_COMPLETE_BLOCKING, \
                OP_COMPLETE_REMOTE, END op=0 sync_level=3]
                MPI_Win_post [GROUP_SYNC sync_level=0]
                MPI_Win_start [GROUP_SYNC sync_level=1]
                MPI_Accumulate [ATOMIC peer=2 type=0 sent=8]
                MPI_Win_complete [OP_COMPLETE_BLOCKING, OP_COMPLETE_REMOTE, GROUP_SYNC sync_level=2]
                MPI_Win_wait [GROUP_SYNC sync_level=3]
                MPI_Barrier [BEGIN, END op=0]
                MPI_Win_lock [REQUEST_LOCK peer=2 type=0, ACQUIRE_LOCK peer=2 type=0]
                MPI_Barrier [BEGIN, END op=0]
                MPI_Win_lock [TRY_LOCK peer=0 type=1]
                MPI_Barrier [BEGIN, END op=0]
                MPI_Put [PUT peer=2 bytes=8]
                MPI_Win_flush_local [OP_COMPLETE_BLOCKING]
                MPI_Win_flush [OP_COMPLETE_REMOTE]
                MPI_Rget [GET peer=2 bytes=8]
                MPI_Wait [OP_COMPLETE_NON_BLOCKING]
                MPI_Win_unlock [RELEASE_LOCK peer=2]
                MPI_Win_lock [REQUEST_LOCK peer=2 type=1, ACQUIRE_LOCK peer=2 type=1]
                MPI_Win_unlock [RELEASE_LOCK peer=2]
                MPI_Win_free [BEGIN, WIN_DESTROY, END op=18 sync_level=3]
                """);
        assertPart(1, "memory", """
                MPI_Win_create_dynamic [BEGIN, WIN_CREATE, END op=17 sync_level=1]
                MPI_Win_attach [BEGIN, END op=19 sync_level=0]
                MPI_Win_detach [BEGIN, END op=20 sync_level=0]
                MPI_Win_free [BEGIN, WIN_DESTROY, END op=18 sync_level=3]
                """);
    }

    @Test
    void atomicsWithTheirKinds() {
        assertPart(1, "atomics", """
                MPI_Win_allocate [BEGIN, WIN_CREATE, END op=21 sync_level=1]
                MPI_Win_lock_all [REQUEST_LOCK peer=-1 type=1, ACQUIRE_LOCK peer=-1 type=1]
                MPI_Compare_and_swap [ATOMIC peer=2 type=2 sent=8 received=8, OP_COMPLETE_BLOCKING]
                MPI_Compare_and_swap [ATOMIC peer=2 type=3 sent=16 received=8, OP_COMPLETE_BLOCKING]
                MPI_Fetch_and_op [ATOMIC peer=2 type=4 sent=8 received=8, OP_COMPLETE_BLOCKING]
                MPI_Fetch_and_op [ATOMIC peer=2 type=5 sent=8 received=8, OP_COMPLETE_BLOCKING]
                MPI_Fetch_and_op [ATOMIC peer=2 type=6 sent=8 received=8, OP_COMPLETE_BLOCKING]
                MPI_Fetch_and_op [ATOMIC peer=2 type=7 sent=8 received=8, OP_COMPLETE_BLOCKING]
                MPI_Put_signal [PUT peer=2 bytes=8, ATOMIC peer=2 type=1 sent=8, SYNC peer=2 type=2]
                MPI_Win_wait_signal [WAIT_CHANGE, SYNC peer=0 type=1]
                MPI_Win_sync [SYNC peer=1 type=0]
                MPI_Win_unlock_all [OP_COMPLETE_BLOCKING, OP_COMPLETE_BLOCKING, OP_COMPLETE_REMOTE, \
                OP_COMPLETE_REMOTE, RELEASE_LOCK peer=-1]
                MPI_Win_free [BEGIN, WIN_DESTROY, END op=22 sync_level=3]
                """);
    }

    @Test
    void filesWithTheirFlagsAndSeeksButNotTheMessagesInside() {
        assertPart(1, "files", """
                MPI_File_open [CREATE_HANDLE mode=2 flags=1033 status_flags=0]
                MPI_File_write_at_all [OPERATION_BEGIN mode=1 flags=2 bytes=8, OPERATION_COMPLETE bytes=8]
                MPI_File_sync [OPERATION_BEGIN mode=2 flags=2 bytes=0, OPERATION_COMPLETE bytes=0]
                MPI_File_seek [SEEK offset=-8 type=2 position=16]
                MPI_File_seek [SEEK offset=-1 type=1 position=15]
                MPI_File_iread [OPERATION_BEGIN mode=0 flags=1 bytes=16, OPERATION_ISSUED]
                MPI_Wait [OPERATION_COMPLETE bytes=9]
                MPI_File_seek_shared [SEEK offset=4 type=0 position=4]
                MPI_File_write_ordered_begin [OPERATION_BEGIN mode=1 flags=3 bytes=4, OPERATION_ISSUED]
                MPI_File_write_ordered_end [OPERATION_COMPLETE bytes=4]
                MPI_File_close [DESTROY_HANDLE]
                MPI_File_open [CREATE_HANDLE mode=1 flags=512 status_flags=2]
                MPI_File_close [DESTROY_HANDLE]
                MPI_File_open [CREATE_HANDLE mode=0 flags=0 status_flags=0]
                MPI_File_close [DESTROY_HANDLE]
                MPI_File_delete [DELETE_FILE type=0]
                MPI_File_open [CREATE_HANDLE mode=1 flags=1 status_flags=256]
                MPI_File_close [DESTROY_HANDLE]
                """);
        assertThat(trace.of(0, "files")).endsWith("MPI_File_close [DESTROY_HANDLE, DELETE_FILE type=0]");
        assertThat(trace.definitions.locations())
                .noneMatch(location -> location.name().startsWith("tutti-file"));
    }

    @Test
    void regionsMetricsAndPauses() {
        assertThat(trace.of(1, "own"))
                .containsExactly(
                        "METRIC type=8 value=-5",
                        "METRIC type=10 value=" + Double.doubleToLongBits(0.5),
                        "MEASUREMENT_ON_OFF mode=2",
                        "forgotten",
                        TracedProgram.ODD_NAME,
                        "MEASUREMENT_ON_OFF mode=1",
                        "MPI_Wait");
    }

    @Test
    void eachThreadIsALocation() {
        assertThat(trace.of(1, "")).containsExactly("MPI_Init", "MPI_Finalize");
        assertThat(trace.definitions.locations())
                .filteredOn(location -> location.name().equals("worker"))
                .map(location -> trace.of(location.id(), ""))
                .containsExactly(
                        List.of("MPI_Sendrecv [SEND peer=1 tag=99 bytes=4, RECV peer=2 tag=99 bytes=4]"),
                        List.of("MPI_Sendrecv [SEND peer=2 tag=99 bytes=4, RECV peer=0 tag=99 bytes=4]"),
                        List.of("MPI_Sendrecv [SEND peer=0 tag=99 bytes=4, RECV peer=1 tag=99 bytes=4]"));
    }

    @Test
    void onlyTheArchiveIsLeft() {
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("traces", "traces.def", "traces.otf2");
    }
}
