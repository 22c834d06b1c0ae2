package mpi;

/** The layout of {@link MPI#INT2} in bytes: a value, then its index. */
public final class Int2 extends Struct {
    private static final int INDEX = 4;

    Int2() {
        super(MPI.INT2);
    }

    @Override
    protected Data newData() {
        return new Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        Data() {}

        /** Returns the value. */
        public int getValue() {
            return getInt(0);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(INDEX);
        }

        /** Sets the value. */
        public void putValue(int v) {
            putInt(0, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX, v);
        }
    }
}
