package mpi;

/** The layout of {@link MPI#SHORT_INT} in bytes: a value, then its index. */
public final class ShortInt extends Struct {
    private static final int INDEX = 4;

    ShortInt() {
        super(MPI.SHORT_INT);
    }

    @Override
    protected Data newData() {
        return new Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        Data() {}

        /** Returns the value. */
        public short getValue() {
            return getShort(0);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(INDEX);
        }

        /** Sets the value. */
        public void putValue(short v) {
            putShort(0, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX, v);
        }
    }
}
