package mpi;

/** The layout of {@link MPI#DOUBLE_INT} in bytes: a value, then its index. */
public final class DoubleInt extends Struct {
    private static final int INDEX = 8;

    DoubleInt() {
        super(MPI.DOUBLE_INT);
    }

    @Override
    protected Data newData() {
        return new Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        Data() {}

        /** Returns the value. */
        public double getValue() {
            return getDouble(0);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(INDEX);
        }

        /** Sets the value. */
        public void putValue(double v) {
            putDouble(0, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX, v);
        }
    }
}
