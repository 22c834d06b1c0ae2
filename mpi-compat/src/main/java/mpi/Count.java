package mpi;

import org.jspecify.annotations.Nullable;

/** A count that may not fit an int. */
@SuppressWarnings({"rawtypes", "ComparableType"}) // the dialect's signature
public final class Count implements Comparable {
    private long count;

    /** Wraps a count. */
    public Count(long count) {
        this.count = count;
    }

    /** Returns the count. */
    public long getCount() {
        return count;
    }

    /** Changes the count. */
    public void setCount(long count) {
        this.count = count;
    }

    @Override
    public int compareTo(Object obj) {
        return Long.compare(count, ((Count) obj).count);
    }

    @Override
    public boolean equals(@Nullable Object obj) {
        return obj instanceof Count other && count == other.count;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(count);
    }
}
