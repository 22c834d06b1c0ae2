package io.tutti.system.compat;

import static mpi.MPI.BYTE;
import static mpi.MPI.INT;
import static mpi.MPI.SUM;

import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.File;
import mpi.FileView;
import mpi.Info;
import mpi.MPI;
import mpi.Win;

/** Windows and files. */
class WinAndFileChecks extends Checks {
    private static final int WRITABLE = MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE;

    public void activeTargets() {
        IntBuffer memory = direct(rank, 0, 10);
        IntBuffer got = direct(-1);
        Win win = new Win(memory, 3, 1, MPI.INFO_NULL, comm);
        win.fence(MPI.MODE_NOPRECEDE);
        win.get(got, 1, INT, next, 0, 1, INT);
        win.put(direct(rank), 1, INT, next, 1, 1, INT);
        thrown(IllegalArgumentException.class, () -> win.put(got, 1, INT, next, 0, 1, MPI.FLOAT));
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
        same(contents(memory), ints(rank, previous, 20));
        same(
                List.of(
                        got.get(0),
                        win.getAttr(MPI.WIN_SIZE),
                        win.getAttr(MPI.WIN_DISP_UNIT),
                        win.getAttr(MPI.WIN_BASE)),
                List.of(next, 12, 4, 0L));
        win.free();
        fails(MPI.ERR_WIN, () -> win.fence(0));
    }

    public void passiveTargets() {
        Win win = new Win(2, 1, MPI.INFO_NULL, comm, MPI.newIntBuffer(0), Win.FLAVOR_PRIVATE);
        IntBuffer old = MPI.newIntBuffer(5);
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
        win.flushLocalAll();
        win.flushAll();
        win.sync();
        win.unlockAll();
        same(contents(old), ints(2, 3, 4, 5, 5));
        fails(MPI.ERR_LOCKTYPE, () -> win.lock(9, 0, 0));
        fails(MPI.ERR_ASSERT, () -> win.fence(64));
        win.free();
    }

    public void otherKindsOfWindow() {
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
        same(List.of(win.getAttr(key), win.getName(), win.getInfo().get("no_locks")), List.of(3, "mine", "true"));
        win.free();
        Win shared = new Win(
                2,
                1,
                MPI.INFO_NULL,
                comm.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL),
                MPI.newDoubleBuffer(0),
                Win.FLAVOR_SHARED);
        Win empty = new Win(MPI.newByteBuffer(0), 0, 1, MPI.INFO_NULL, comm);
        same(List.of(shared.getAttr(MPI.WIN_SIZE), empty.getAttr(MPI.WIN_SIZE)), List.of(16, 0));
        shared.free();
        empty.free();
    }

    public void readsAndWritesAtOffsetsAndPointers() {
        File file = new File(comm, "offsets", WRITABLE);
        file.setView(40L * rank, INT, INT, "native", MPI.INFO_NULL);
        file.write(ints(0), 1, INT);
        file.writeAll(ints(1), 1, INT);
        file.iWrite(direct(2), 1, INT).waitFor();
        file.iWriteAll(direct(3), 1, INT).waitFor();
        file.writeAllBegin(ints(4), 1, INT);
        file.writeAllEnd(null);
        file.writeAt(5, ints(5), 1, INT);
        file.writeAtAll(6, ints(6), 1, INT);
        file.iWriteAt(7, direct(7), 1, INT).waitFor();
        file.iWriteAtAll(8, direct(8), 1, INT).waitFor();
        file.writeAtAllBegin(9, ints(9), 1, INT);
        same(file.writeAtAllEnd(null).getCount(INT), 1);
        file.sync();
        same(
                List.of(file.getPosition(), file.getSize(), file.getByteOffset(1)),
                List.of(5L, 40L * size, 40L * rank + 4));
        file.seek(-5, MPI.SEEK_CUR);
        int[] got = new int[10];
        file.read(got, 1, INT);
        file.readAll(MPI.slice(got, 1), 1, INT);
        file.iRead(MPI.slice(got, 2), 1, INT).waitFor();
        file.iReadAll(MPI.slice(got, 3), 1, INT).waitFor();
        file.readAllBegin(MPI.slice(got, 4), 1, INT);
        file.readAllEnd(got);
        file.readAt(5, MPI.slice(got, 5), 1, INT);
        file.readAtAll(6, MPI.slice(got, 6), 1, INT);
        file.iReadAt(7, MPI.slice(got, 7), 1, INT).waitFor();
        file.iReadAtAll(8, MPI.slice(got, 8), 1, INT).waitFor();
        file.readAtAllBegin(9, MPI.slice(got, 9), 1, INT);
        file.readAtAllEnd(got);
        same(got, IntStream.range(0, 10).toArray());
        FileView view = file.getView();
        same(
                List.of(view.getDisp(), view.getEType(), view.getFileType(), view.getDataRep()),
                List.of(40L * rank, INT, INT, "native"));
        file.close();
        fails(MPI.ERR_FILE, file::getSize);
    }

    public void theSharedPointer() {
        File file = new File(comm, "shared", WRITABLE);
        file.writeOrdered(ints(rank), 1, INT);
        file.writeOrderedBegin(ints(-rank), 1, INT);
        file.writeOrderedEnd(null);
        comm.barrier();
        file.writeShared(ints(7), 1, INT);
        file.iWriteShared(direct(7), 1, INT).waitFor();
        file.sync();
        same(file.getPositionShared(), 16L * size);
        comm.barrier();
        file.seekShared(0, MPI.SEEK_SET);
        int[] got = new int[4];
        file.readOrdered(got, 1, INT);
        file.readOrderedBegin(MPI.slice(got, 1), 1, INT);
        file.readOrderedEnd(got);
        comm.barrier();
        file.readShared(MPI.slice(got, 2), 1, INT);
        file.iReadShared(MPI.slice(got, 3), 1, INT).waitFor();
        same(got, ints(rank, -rank, 7, 7));
        file.close();
    }

    public void propertiesOfFiles() {
        fails(MPI.ERR_NO_SUCH_FILE, () -> new File(comm, "missing", MPI.MODE_RDONLY));
        fails(MPI.ERR_AMODE, () -> new File(comm, "missing", 1024));
        String name = "own" + rank;
        File file = new File(MPI.COMM_SELF, name, MPI.MODE_CREATE | MPI.MODE_RDWR);
        file.preallocate(20);
        file.setSize(6);
        file.setAtomicity(true);
        file.setInfo(file.getInfo());
        file.callErrhandler(MPI.ERR_IO);
        same(
                List.of(
                        file.read(new int[4], 4, INT).getCount(BYTE),
                        file.getAMode(),
                        file.getAtomicity(),
                        file.getGroup().getSize(),
                        file.getTypeExtent(MPI.DOUBLE_COMPLEX),
                        file.getErrhandler()),
                List.of(6, 9, true, 1, 2, MPI.ERRORS_RETURN));
        file.close();
        File.delete(name, MPI.INFO_NULL);
        fails(MPI.ERR_NO_SUCH_FILE, () -> File.delete(name));
    }
}
