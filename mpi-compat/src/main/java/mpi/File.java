package mpi;

import io.tutti.DataRepresentation;
import io.tutti.FileMode;
import io.tutti.ParallelFile;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/** A file that the ranks of a communicator have opened together. It starts with {@link MPI#ERRORS_RETURN}. */
public final class File extends FileAccess {

    /** In the order of the bits from {@link MPI#MODE_CREATE} up. */
    private static final List<FileMode> MODES = List.of(
            FileMode.CREATE,
            FileMode.READ_ONLY,
            FileMode.WRITE_ONLY,
            FileMode.READ_WRITE,
            FileMode.DELETE_ON_CLOSE,
            FileMode.UNIQUE_OPEN,
            FileMode.EXCLUSIVE,
            FileMode.APPEND,
            FileMode.SEQUENTIAL);

    /** A collective {@code sync} before the close would hang a rank that closes while an exception unwinds. */
    private static final io.tutti.Info SYNC_ON_CLOSE = io.tutti.Info.of("sync_on_close", "true");

    private final int amode;
    private FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");

    /** Opens a file. It is collective. */
    public File(Comm comm, String filename, int amode) {
        this(comm, filename, amode, MPI.INFO_NULL);
    }

    /** Opens a file with hints. It is collective. */
    public File(Comm comm, String filename, int amode, Info info) {
        this.amode = amode;
        file = call(() -> Comm.checked(comm)
                .comm()
                .files()
                .open(pathOf(filename), SYNC_ON_CLOSE.withAll(Info.hintsOf(info)), modesOf(amode)));
    }

    private static Path pathOf(String filename) {
        try {
            return Path.of(Arguments.present(filename, ErrorClass.BAD_FILE, "file name"));
        } catch (InvalidPathException e) {
            throw new MpiException(ErrorClass.BAD_FILE, e.toString(), e);
        }
    }

    private static FileMode[] modesOf(int bits) {
        return Arguments.flags(bits, MODES, ErrorClass.AMODE, "access modes").toArray(FileMode[]::new);
    }

    private static ParallelFile.Whence whenceOf(int whence) {
        return switch (whence) {
            case MPI.SEEK_SET -> ParallelFile.Whence.START;
            case MPI.SEEK_CUR -> ParallelFile.Whence.CURRENT;
            case MPI.SEEK_END -> ParallelFile.Whence.END;
            default -> throw new MpiException(ErrorClass.ARG, whence + " is not a place to seek from");
        };
    }

    /** Returns the file beneath. */
    public ParallelFile tutti() {
        return call(this::file);
    }

    /** Puts the writes on the device and closes the file. It is collective. */
    public void close() {
        run(() -> {
            ParallelFile closing = file();
            file = null;
            closing.close();
        });
    }

    /** Deletes a file. One rank calls it. */
    public static void delete(String filename) {
        try {
            Job.mpi().self().files().delete(pathOf(filename));
        } catch (MpiException e) {
            throw Errhandler.RETURN.handle(e);
        }
    }

    /** Same as {@link #delete(String)}. */
    public static void delete(String filename, Info info) {
        delete(filename);
    }

    /** Sets what this rank sees, from byte {@code disp} on. It is collective. */
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep) {
        run(() -> {
            long start = disp == MPI.DISPLACEMENT_CURRENT ? io.tutti.FileView.CURRENT_DISPLACEMENT : disp;
            file().setView(new io.tutti.FileView(
                    start,
                    Datatype.primitiveLayoutOf(etype),
                    Datatype.primitiveLayoutOf(filetype),
                    DataRepresentation.named(datarep)));
            view = new FileView(file().view().displacement(), etype, filetype, datarep);
        });
    }

    /** Sets the view and hints. It is collective. */
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info) {
        setView(disp, etype, filetype, datarep);
        setInfo(info);
    }

    /** Returns the view, with the very objects that were set. */
    public FileView getView() {
        run(this::checkOpen);
        return view;
    }

    /** Returns the modes that it was opened with. */
    public int getAMode() {
        run(this::checkOpen);
        return amode;
    }

    /** Truncates or extends the file to so many bytes. It is collective. */
    public void setSize(long size) {
        run(() -> file().setSize(size));
    }

    /** Reserves space for so many bytes. It is collective. */
    public void preallocate(long size) {
        run(() -> file().preallocate(size));
    }

    /** Returns the size in bytes. */
    public long getSize() {
        return call(() -> file().size());
    }

    /** Returns the processes that opened it. */
    public Group getGroup() {
        return call(() -> new Group(file().group(), false));
    }

    /** Changes hints. It is collective. */
    public void setInfo(Info info) {
        run(() -> file().setInfo(Info.hintsOf(info)));
    }

    /** Returns a copy of the hints in use. */
    public Info getInfo() {
        return call(() -> new Info(file().info()));
    }

    /** Moves this rank's pointer. */
    public void seek(long offset, int whence) {
        run(() -> file().seek(offset, whenceOf(whence)));
    }

    /** Returns this rank's pointer. */
    public long getPosition() {
        return call(() -> file().position());
    }

    /** Returns the byte at which an offset of the view lies. */
    public long getByteOffset(long offset) {
        return call(() -> file().byteOffset(offset));
    }

    /** Moves the shared pointer. It is collective. */
    public void seekShared(long offset, int whence) {
        run(() -> file().seekShared(offset, whenceOf(whence)));
    }

    /** Returns the shared pointer. */
    public long getPositionShared() {
        return call(() -> file().sharedPosition());
    }

    /** Returns the base elements that a type spans in the file. */
    public int getTypeExtent(Datatype type) {
        return call(() -> Math.toIntExact(file().extentOf(Datatype.primitiveLayoutOf(type)) / type.openMpiBase.bytes));
    }

    /** Turns atomic mode on or off. It is collective. */
    public void setAtomicity(boolean atomicity) {
        run(() -> file().setAtomic(atomicity));
    }

    /** Returns whether atomic mode is on. */
    public boolean getAtomicity() {
        return call(() -> file().isAtomic());
    }

    /** Returns once all ranks' writes are on the device. It is collective. */
    public void sync() {
        run(() -> file().sync());
    }
}
