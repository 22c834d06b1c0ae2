package io.tutti.system.compat;

import static io.tutti.system.compat.OnEachRank.fails;
import static io.tutti.system.compat.OnEachRank.ints;
import static io.tutti.system.compat.OnEachRank.userSum;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tutti.testkit.MpiTest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import mpi.Comm;
import mpi.Datatype;
import mpi.File;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

@MpiTest(ranks = 1, mode = MpiTest.Mode.FRESH_PROCESSES)
class LifecycleTest {
    private static List<Boolean> state() {
        return List.of(MPI.isInitialized(), MPI.Initialized(), MPI.isFinalized());
    }

    private static void onlySomeCallsWork(String why) {
        for (Executable call : List.<Executable>of(
                MPI.COMM_WORLD::getRank,
                MPI.COMM_WORLD::barrier,
                () -> MPI.COMM_SELF.send(null, 0, INT, 0, 0),
                () -> MPI.COMM_WORLD.abort(1),
                INT::getSize,
                () -> Datatype.createContiguous(1, INT),
                MPI.GROUP_EMPTY::getSize,
                MPI.REQUEST_NULL::waitFor,
                Info::new,
                Comm::createKeyval,
                Intercomm::getParent,
                Intracomm::openPort,
                () -> File.delete("none"),
                () -> new Win(MPI.INFO_NULL, MPI.COMM_SELF),
                MPI::wtime,
                MPI::wtick,
                MPI::queryThread,
                MPI::isThreadMain,
                MPI::getProcessorName,
                MPI::detachBuffer,
                MPI::Finalize)) {
            assertThat(fails(MPI.ERR_OTHER, call)).hasMessage(why);
        }
        assertThat(ints(MPI.getVersion().getVersion(), MPI.getVersion().getSubVersion()))
                .containsExactly(3, 1);
        assertThat(MPI.getLibVersion()).startsWith("Tutti");
        assertThat(MPI.slice(MPI.newIntBuffer(3), 1).capacity()).isEqualTo(2);
        assertThat(userSum().isCommutative()).isTrue();
        assertThat(Datatype.Contiguous(2, INT).Extent()).isEqualTo(2);
    }

    @Test
    void aProgramBeginsAndEndsOnce() {
        assertThat(state()).containsExactly(false, false, false);
        onlySomeCallsWork("MPI.Init has not been called");

        assertThat(MPI.InitThread(null, MPI.THREAD_FUNNELED)).isEqualTo(MPI.THREAD_FUNNELED);
        assertThat(MPI.queryThread()).isEqualTo(MPI.THREAD_FUNNELED);
        assertThat(state()).containsExactly(true, true, false);
        fails(MPI.ERR_OTHER, () -> MPI.Init(new String[0]));
        String host = MPI.getProcessorName();

        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_ARE_FATAL);
        MPI.Finalize();

        assertThat(state()).containsExactly(true, false, true);
        onlySomeCallsWork("MPI.Finalize was called already");
        fails(MPI.ERR_OTHER, () -> MPI.Init(new String[0]));
        assertThat(List.of(MPI.COMM_WORLD.Rank(), MPI.COMM_WORLD.Size(), MPI.Get_processor_name()))
                .containsExactly(0, 1, host);
    }

    @MpiTest(settings = "buffered-send-limit=100KiB")
    void aSenderWaitsOnceItsBacklogIsFull() {
        MPI.Init(new String[0]);
        int[] data = new int[20_000];
        Request first = MPI.COMM_WORLD.Isend(data, 0, data.length, INT, 0, 0);
        data[0] = 1;
        Request second = MPI.COMM_WORLD.Isend(data, 0, data.length, INT, 0, 0);
        data[0] = 2;
        assertThat(List.of(first.test(), second.test())).containsExactly(true, false);
        CompletableFuture<Void> third =
                CompletableFuture.runAsync(() -> MPI.COMM_WORLD.Send(data, 0, data.length, INT, 0, 0));
        assertThrows(TimeoutException.class, () -> third.get(100, TimeUnit.MILLISECONDS));
        int[] got = new int[data.length];
        for (int message = 0; message < 3; message++) {
            MPI.COMM_WORLD.Recv(got, 0, got.length, INT, 0, 0);
            assertThat(got[0]).isEqualTo(message);
        }
        third.join();
        second.Wait();
        MPI.Finalize();
    }
}
