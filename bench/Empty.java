import io.tutti.Mpi;

/** A job that does nothing, for timing from launch to exit. */
public final class Empty {
    private Empty() {}

    public static void main(String[] args) {
        Mpi.init().close();
    }
}
