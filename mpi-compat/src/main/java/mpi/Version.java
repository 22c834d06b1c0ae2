package mpi;

/** The version of MPI that this package follows. */
public final class Version {
    Version() {}

    /** Returns the major number. */
    public int getVersion() {
        return MPI.VERSION;
    }

    /** Returns the minor number. */
    public int getSubVersion() {
        return MPI.SUBVERSION;
    }
}
