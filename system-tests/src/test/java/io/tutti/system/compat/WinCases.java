package io.tutti.system.compat;

import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tutti.error.ErrorClass;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import mpi.Comm;
import mpi.Datatype;
import mpi.Info;
import mpi.MPI;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** One-sided communication. */
abstract class WinCases extends OnEachRank {

    @Test
    void activeTargets() {
        IntBuffer memory = direct(rank, 0, 10);
        IntBuffer got = direct(-1);
        Win win = new Win(memory, 3, 1, MPI.INFO_NULL, comm);
        win.fence(MPI.MODE_NOPRECEDE);
        win.get(got, 1, INT, next, 0, 1, INT);
        win.put(direct(rank), 1, INT, next, 1, 1, INT);
        assertThrows(IllegalArgumentException.class, () -> win.put(got, 1, INT, next, 0, 1, MPI.FLOAT));
        win.fence(MPI.MODE_NOSUCCEED);
        for (int round = 0; round < 2; round++) {
            win.post(win.getGroup().incl(ints(previous)), 0);
            win.start(win.getGroup().incl(ints(next)), 0);
            win.accumulate(direct(5), 1, INT, next, 2, 1, INT, SUM);
            win.complete();
            if (round == 0) {
                win.waitFor();
            }
            while (round == 1 && !win.test()) {
                Thread.yield();
            }
        }
        assertThat(contents(memory)).containsExactly(rank, previous, 20);
        assertThat(List.of(
                        got.get(0),
                        win.getAttr(MPI.WIN_SIZE),
                        win.getAttr(MPI.WIN_DISP_UNIT),
                        win.getAttr(MPI.WIN_BASE)))
                .containsExactly(next, 12, 4, 0L);
        win.free();
        fails(MPI.ERR_WIN, () -> win.fence(0));
    }

    @Test
    void passiveTargets() {
        Win win = new Win(2, 1, MPI.INFO_NULL, comm, MPI.newIntBuffer(0), Win.FLAVOR_PRIVATE);
        IntBuffer old = MPI.newIntBuffer(6);
        win.lock(MPI.LOCK_EXCLUSIVE, next, 0);
        win.rPut(direct(1), 1, INT, next, 1, 1, INT).waitFor();
        win.flush(next);
        win.rAccumulate(direct(1), 1, INT, next, 1, 1, INT, SUM).waitFor();
        win.fetchAndOp(direct(1), MPI.slice(old, 0), INT, next, 1, SUM);
        win.rGetAccumulate(direct(4), 1, INT, MPI.slice(old, 1), 1, INT, next, 1, 1, INT, MPI.REPLACE)
                .waitFor();
        win.compareAndSwap(direct(5), direct(4), MPI.slice(old, 2), INT, next, 1);
        win.flushLocal(next);
        win.unlock(next);
        comm.barrier();
        win.lockAll(0);
        win.getAccumulate(null, 0, INT, MPI.slice(old, 3), 1, INT, next, 1, 1, INT, MPI.NO_OP);
        win.rGet(MPI.slice(old, 4), 1, INT, next, 1, 1, INT).waitFor();
        win.rGetAccumulate(null, 0, null, MPI.slice(old, 5), 1, INT, next, 1, 1, INT, MPI.NO_OP)
                .waitFor();
        win.flushLocalAll();
        win.flushAll();
        win.sync();
        win.unlockAll();
        assertThat(contents(old)).containsExactly(2, 3, 4, 5, 5, 5);
        fails(MPI.ERR_LOCKTYPE, () -> win.lock(9, 0, 0));
        fails(MPI.ERR_ASSERT, () -> win.fence(64));
        win.free();
    }

    @Test
    void theTargetMayHaveALayoutOfItsOwn() {
        IntBuffer memory = direct(0, 0, 0, 0, 9, 0);
        IntBuffer got = direct(0, 0);
        IntBuffer oldPair = direct(-1, -1);
        Datatype apart = Datatype.createVector(2, 1, 2, INT);
        Win win = new Win(memory, 6, 1, MPI.INFO_NULL, comm);
        win.fence(0);
        win.put(direct(1, 2), 2, INT, next, 0, 1, apart);
        win.fetchAndOp(direct(10, 7), oldPair, MPI.INT2, next, 4, MPI.MAXLOC);
        win.fence(0);
        win.get(got, 2, INT, next, 0, 1, apart);
        win.fence(0);
        assertThat(new int[][] {contents(memory), contents(got), contents(oldPair)})
                .isEqualTo(new int[][] {{1, 0, 2, 0, 10, 7}, {1, 2}, {9, 0}});
        win.free();
    }

    @Test
    void otherKindsOfWindow() {
        Info info = new Info();
        info.set("no_locks", "true");
        Win win = new Win(info, comm);
        IntBuffer memory = direct(1);
        win.attach(memory, 1);
        win.detach(memory);
        fails(MPI.ERR_BASE, () -> win.detach(memory));
        fails(MPI.ERR_RMA_SYNC, () -> win.lock(MPI.LOCK_SHARED, 0, 0));
        int key = Win.createKeyval();
        win.setAttr(key, 3);
        win.setName("mine");
        assertThat(List.of(win.getAttr(key), win.getName(), win.getInfo().get("no_locks")))
                .containsExactly(3, "mine", "true");
        win.deleteAttr(key);
        Win.freeKeyval(key);
        info.set("own", "hint");
        win.setInfo(info);
        win.setErrhandler(MPI.ERRORS_RETURN);
        win.callErrhandler(MPI.ERR_WIN);
        assertThat(Arrays.asList(
                        win.getAttr(key), win.getInfo().get("own"), win.tutti().name()))
                .containsExactly(null, "hint", "mine");
        win.free();
        Win shared = new Win(
                2,
                1,
                MPI.INFO_NULL,
                comm.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL),
                MPI.newDoubleBuffer(0),
                Win.FLAVOR_SHARED);
        Win empty = new Win(MPI.newByteBuffer(0), 0, 1, MPI.INFO_NULL, comm);
        assertThat(List.of(shared.getAttr(MPI.WIN_SIZE), empty.getAttr(MPI.WIN_SIZE)))
                .containsExactly(16, 0);
        shared.free();
        empty.free();
    }

    @Test
    void unitsAreElementsOfTheBuffer() {
        Map.of(
                        MPI.newByteBuffer(4),
                        1,
                        MPI.newCharBuffer(4),
                        2,
                        MPI.newShortBuffer(4),
                        2,
                        MPI.newFloatBuffer(4),
                        4,
                        MPI.newLongBuffer(4),
                        8)
                .forEach((memory, width) -> {
                    Win win = new Win(memory, 4, 2, null, MPI.COMM_SELF);
                    assertThat(List.of(win.getAttr(MPI.WIN_SIZE), win.getAttr(MPI.WIN_DISP_UNIT)))
                            .containsExactly(4 * width, 2 * width);
                    win.free();
                });
    }

    @Test
    void misuseIsRefused() {
        fails(MPI.ERR_SIZE, () -> new Win(direct(1), -1, 1, null, MPI.COMM_SELF));
        fails(MPI.ERR_BUFFER, () -> new Win(null, 2, 1, null, MPI.COMM_SELF));
        fails(MPI.ERR_DISP, () -> new Win(direct(1), 1, 0, null, MPI.COMM_SELF));
        fails(MPI.ERR_ARG, () -> new Win(1, 1, null, MPI.COMM_SELF, direct(), 7));
        fails(MPI.ERR_COMM, () -> new Win(MPI.INFO_NULL, MPI.COMM_NULL));
        Win win = new Win(direct(1), 1, 1, null, comm);
        for (Executable outsideAnEpoch : List.<Executable>of(
                () -> win.put(direct(1), 1, INT, next, 0, 1, INT),
                () -> win.unlock(next),
                win::unlockAll,
                win::complete,
                win::waitFor,
                () -> win.flush(next))) {
            fails(MPI.ERR_RMA_SYNC, outsideAnEpoch);
        }
        win.lock(MPI.LOCK_SHARED, next, 0);
        fails(ErrorClass.RMA_RANGE.code(), () -> win.put(direct(1), 1, INT, next, 1, 1, INT));
        fails(MPI.ERR_OP, () -> win.accumulate(direct(1), 1, INT, next, 0, 1, INT, userSum()));
        win.unlock(next);
        win.free();
    }
}
