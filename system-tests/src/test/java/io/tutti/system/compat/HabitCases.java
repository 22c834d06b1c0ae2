package io.tutti.system.compat;

import static mpi.MPI.BYTE;
import static mpi.MPI.FLOAT;
import static mpi.MPI.INT;
import static mpi.MPI.OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.error.ErrorClass;
import java.nio.IntBuffer;
import java.util.List;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Win;
import org.junit.jupiter.api.Test;

/** What the standard forbids, but programs for Open MPI's bindings do without harm. */
abstract class HabitCases extends OnEachRank {
    @Test
    void aCompletedRequestMayBeFreedOrCancelled() {
        IntBuffer got = direct(-1);
        List<Request> requests = List.of(
                comm.iRecv(got, 1, INT, previous, 0),
                comm.iSend(direct(rank), 1, INT, next, 0),
                comm.iBarrier(),
                comm.recvInit(got, 1, INT, previous, 1),
                MPI.REQUEST_NULL);
        for (Request request : requests) {
            request.waitFor();
            request.free();
            request.free();
            request.cancel();
        }
        assertThat(requests).allMatch(Request::isNull);
        assertThat(got.get(0)).isEqualTo(previous);
    }

    @Test
    void anArrayOfAnotherTypeIsMemory() {
        for (Datatype type : List.of(MPI.CHAR, FLOAT, MPI.DOUBLE)) {
            int count = 8 / type.getByteSize();
            int[] got = new int[2];
            comm.sendRecv(ints(rank, 7), count, type, next, 0, got, count, type, previous, 0);
            assertThat(got).containsExactly(previous, 7);
            fails(MPI.ERR_BUFFER, () -> comm.send(got, count + 1, type, next, 0));
        }
        int[] bits = {Float.floatToIntBits(0.5f)};
        comm.allReduce(bits, 1, FLOAT, MPI.SUM);
        assertThat(Float.intBitsToFloat(bits[0])).isEqualTo(size / 2f);
    }

    @Test
    void aDatatypeReachesBackWithinTheBufferThatWasSliced() {
        Datatype backward = Datatype.createVector(3, 1, -2, INT);
        for (IntBuffer whole : List.of(direct(0, 1, 2, 3, 4), IntBuffer.wrap(ints(0, 1, 2, 3, 4)))) {
            int[] got = new int[5];
            comm.sendRecv(MPI.slice(whole, 4), 1, backward, next, 0, got, 3, INT, previous, 0);
            assertThat(got).containsExactly(4, 2, 0, 0, 0);
            comm.sendRecv(ints(7, 8, 9), 3, INT, next, 0, MPI.slice(whole, 4), 1, backward, previous, 0);
            assertThat(contents(whole)).containsExactly(9, 1, 8, 3, 7);
            fails(MPI.ERR_BUFFER, () -> comm.send(MPI.slice(whole, 3), 1, backward, next, 0));
        }
    }

    @Test
    void aReceiveMayCountMoreThanItsBufferHolds() {
        int[] memory = new int[4];
        IntBuffer two = IntBuffer.wrap(memory).slice(1, 2);
        comm.send(ints(1, 2), 2, INT, rank, 0);
        assertThat(comm.recv(two, 100, INT, rank, 0).getCount(BYTE)).isEqualTo(8);
        comm.send(ints(3), 1, INT, rank, 0);
        Message message = new Message();
        message.mProbe(rank, 0, comm);
        message.mRecv(two, 100, INT);
        assertThat(memory).containsExactly(0, 3, 2, 0);
        comm.send(ints(4, 5, 6), 3, INT, rank, 0);
        fails(MPI.ERR_TRUNCATE, () -> comm.recv(two, 100, INT, rank, 0));
        assertThat(memory[3]).isZero();
    }

    @Test
    void aWindowExposesNoMoreThanItsBuffer() {
        IntBuffer memory = rank == 0 ? direct(0, 0) : direct();
        Win win = new Win(memory, 100, 1, MPI.INFO_NULL, comm);
        win.fence(0);
        if (rank == last) {
            win.put(direct(7), 1, INT, 0, 1, 1, INT);
        }
        fails(ErrorClass.RMA_RANGE.code(), () -> win.put(direct(8), 1, INT, 0, 2, 1, INT));
        fails(ErrorClass.RMA_RANGE.code(), () -> win.get(direct(8), 1, INT, last, 0, 1, INT));
        win.fence(0);
        assertThat(contents(memory)).isEqualTo(rank == 0 ? ints(0, 7) : ints());
        win.free();
    }

    @Test
    void aPersistentRequestOutlivesItsCommunicator() {
        for (Datatype type : List.of(INT, OBJECT)) {
            Comm brief = comm.dup();
            Object got = array(type, -1);
            Prequest[] both = {
                brief.recvInit(got, 1, type, previous, 0), brief.sendInit(array(type, rank), 1, type, next, 0)
            };
            brief.free();
            Prequest.startAll(both);
            Request.waitAll(both);
            assertThat(got).isEqualTo(array(type, previous));
            List.of(both).forEach(Request::free);
        }
    }
}
