package mpi;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hints, as pairs of strings in the order in which they were set. */
public final class Info implements Freeable, Cloneable {
    io.tutti.@Nullable Info hints;

    /** Creates an empty set. */
    public Info() {
        this(io.tutti.Info.EMPTY);
        Job.check();
    }

    Info(io.tutti.@Nullable Info hints) {
        this.hints = hints;
    }

    /** A null argument, of either kind, is no hints. */
    static io.tutti.Info hintsOf(@Nullable Info info) {
        return info == null || info.hints == null ? io.tutti.Info.EMPTY : info.hints;
    }

    private io.tutti.Info open() {
        return Arguments.open(hints, ErrorClass.INFO, "the info is null or freed");
    }

    /** Adds or replaces a hint. */
    public void set(String key, String value) {
        hints = Job.call(() -> open().with(key, value));
    }

    /** Returns the value under a key, or null. */
    public @Nullable String get(String key) {
        return Job.call(() -> open().get(key)).orElse(null);
    }

    /** Removes a hint, which must be there. */
    public void delete(String key) {
        hints = Job.call(() -> open().without(key));
    }

    /** Returns the number of hints. */
    public int size() {
        return Job.call(this::open).asMap().size();
    }

    /** Returns the key at an index. */
    public String getKey(int i) {
        return Job.call(() -> {
            List<String> keys = List.copyOf(open().asMap().keySet());
            if (i < 0 || i >= keys.size()) {
                throw new MpiException(ErrorClass.ARG, "there is no key %d among %d".formatted(i, keys.size()));
            }
            return keys.get(i);
        });
    }

    /** Returns a copy. */
    public Info dup() {
        return new Info(Job.call(this::open));
    }

    /** Same as {@link #dup}. */
    @Override
    public Info clone() {
        return dup();
    }

    /** Makes this object null, unless it is {@link MPI#INFO_ENV}, which stays as it is. */
    @Override
    public void free() {
        Job.run(() -> {
            open();
            if (!equals(MPI.INFO_ENV)) {
                hints = null;
            }
        });
    }

    /** Returns whether this is {@link MPI#INFO_NULL} or freed. */
    public boolean isNull() {
        return hints == null;
    }
}
