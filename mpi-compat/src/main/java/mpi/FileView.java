package mpi;

/** The part of a {@link File} that a rank sees. */
public final class FileView {
    private final long disp;
    private final Datatype etype;
    private final Datatype filetype;
    private final String datarep;

    /** Describes a view. */
    public FileView(long disp, Datatype etype, Datatype filetype, String datarep) {
        this.disp = disp;
        this.etype = etype;
        this.filetype = filetype;
        this.datarep = datarep;
    }

    /** Returns the byte at which it starts. */
    public long getDisp() {
        return disp;
    }

    /** Returns what offsets count. */
    public Datatype getEType() {
        return etype;
    }

    /** Returns the pattern that repeats through the file. */
    public Datatype getFileType() {
        return filetype;
    }

    /** Returns the name of the representation. */
    public String getDataRep() {
        return datarep;
    }
}
