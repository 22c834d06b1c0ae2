package mpi;

/** The layout of {@link MPI#FLOAT_INT} in bytes: a value, then its index. */
public final class FloatInt extends Struct {
    private static final int INDEX = 4;

    FloatInt() {
        super(MPI.FLOAT_INT);
    }

    @Override
    protected Data newData() {
        return new Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        Data() {}

        /** Returns the value. */
        public float getValue() {
            return getFloat(0);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(INDEX);
        }

        /** Sets the value. */
        public void putValue(float v) {
            putFloat(0, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX, v);
        }
    }
}
