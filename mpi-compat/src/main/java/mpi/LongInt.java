package mpi;

/** The layout of {@link MPI#LONG_INT} in bytes: a value, then its index. */
public final class LongInt extends Struct {
    private static final int INDEX = 8;

    LongInt() {
        super(MPI.LONG_INT);
    }

    @Override
    protected Data newData() {
        return new Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        Data() {}

        /** Returns the value. */
        public long getValue() {
            return getLong(0);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(INDEX);
        }

        /** Sets the value. */
        public void putValue(long v) {
            putLong(0, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX, v);
        }
    }
}
