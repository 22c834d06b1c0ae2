package io.tutti.system.compat;

import static mpi.MPI.BYTE;
import static mpi.MPI.INT;
import static mpi.MPI.OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.File;
import mpi.FileView;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parallel files. */
abstract class FileCases extends OnEachRank {
    private static final int WRITABLE = MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE;

    @TempDir
    Path directory;

    private String named(String name) {
        return directory.resolve(name).toString();
    }

    @Test
    void readsAndWritesAtOffsetsAndPointers() {
        File file = new File(comm, named("offsets"), WRITABLE);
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
        assertThat(file.writeAtAllEnd(null).getCount(INT)).isEqualTo(1);
        file.sync();
        assertThat(List.of(file.getPosition(), file.getSize(), file.getByteOffset(1)))
                .containsExactly(5L, 40L * size, 40L * rank + 4);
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
        assertThat(got).isEqualTo(IntStream.range(0, 10).toArray());
        FileView view = file.getView();
        assertThat(List.of(view.getDisp(), view.getEType(), view.getFileType(), view.getDataRep()))
                .containsExactly(40L * rank, INT, INT, "native");
        file.close();
        fails(MPI.ERR_FILE, file::getSize);
    }

    @Test
    void theSharedPointer() {
        File file = new File(comm, named("shared"), WRITABLE);
        file.writeOrdered(ints(rank), 1, INT);
        file.writeOrderedBegin(ints(-rank), 1, INT);
        file.writeOrderedEnd(null);
        comm.barrier();
        file.writeShared(ints(7), 1, INT);
        file.iWriteShared(direct(7), 1, INT).waitFor();
        file.sync();
        assertThat(file.getPositionShared()).isEqualTo(16L * size);
        comm.barrier();
        file.seekShared(0, MPI.SEEK_SET);
        int[] got = new int[4];
        file.readOrdered(got, 1, INT);
        file.readOrderedBegin(MPI.slice(got, 1), 1, INT);
        file.readOrderedEnd(got);
        comm.barrier();
        file.readShared(MPI.slice(got, 2), 1, INT);
        file.iReadShared(MPI.slice(got, 3), 1, INT).waitFor();
        assertThat(got).containsExactly(rank, -rank, 7, 7);
        file.close();
    }

    @Test
    void propertiesOfFiles() {
        fails(MPI.ERR_NO_SUCH_FILE, () -> new File(comm, named("missing"), MPI.MODE_RDONLY));
        fails(MPI.ERR_AMODE, () -> new File(comm, named("missing"), 1024));
        String name = named("own" + rank);
        File file = new File(MPI.COMM_SELF, name, MPI.MODE_CREATE | MPI.MODE_RDWR);
        file.preallocate(20);
        file.setSize(6);
        file.setAtomicity(true);
        file.setInfo(file.getInfo());
        assertThat(file.getInfo().get("sync_on_close")).isEqualTo("true");
        file.callErrhandler(MPI.ERR_IO);
        assertThat(List.of(
                        file.read(new int[4], 4, INT).getCount(BYTE),
                        file.getAMode(),
                        file.getAtomicity(),
                        file.getGroup().getSize(),
                        file.getTypeExtent(MPI.DOUBLE_COMPLEX),
                        file.getErrhandler()))
                .containsExactly(6, 9, true, 1, 2, MPI.ERRORS_RETURN);
        file.close();
        File.delete(name, MPI.INFO_NULL);
        fails(MPI.ERR_NO_SUCH_FILE, () -> File.delete(name));
    }

    @Test
    void misuseIsRefused() {
        File file = new File(comm, named("file"), WRITABLE);
        file.setView(0, INT, Datatype.createResized(INT, 0, 8), "external32");
        file.seek(0, MPI.SEEK_END);
        assertThat(List.of(
                        file.getByteOffset(1),
                        file.tutti().position(),
                        file.read(ints(1), 1, INT).getCount(INT)))
                .containsExactly(8L, 0L, 0);
        fails(MPI.ERR_FILE_EXISTS, () -> new File(comm, named("file"), WRITABLE | MPI.MODE_EXCL));
        fails(MPI.ERR_AMODE, () -> new File(comm, named("file"), MPI.MODE_RDONLY | MPI.MODE_CREATE));
        fails(MPI.ERR_BAD_FILE, () -> new File(comm, "\0", WRITABLE));
        fails(MPI.ERR_ARG, () -> file.seek(0, 1));
        fails(MPI.ERR_ARG, () -> file.seek(-1, MPI.SEEK_SET));
        fails(MPI.ERR_TYPE, () -> file.write(new String[1], 1, OBJECT));
        fails(MPI.ERR_UNSUPPORTED_DATAREP, () -> file.setView(0, INT, INT, "other"));
        File readable = new File(comm, named("file"), MPI.MODE_RDONLY);
        fails(MPI.ERR_READ_ONLY, () -> readable.write(ints(1), 1, INT));
        readable.close();
        file.close();
    }

    @Test
    void aSequentialFileMovesItsViewToTheSharedPointer() {
        File file = new File(comm, named("tape"), MPI.MODE_CREATE | MPI.MODE_WRONLY | MPI.MODE_SEQUENTIAL);
        file.writeOrdered(ints(rank), 1, INT);
        file.setView(MPI.DISPLACEMENT_CURRENT, INT, INT, "native");
        assertThat(file.getView().getDisp()).isEqualTo(4L * size);
        file.close();
    }
}
