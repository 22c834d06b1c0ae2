package io.tutti.pool;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A function that workers apply to values. It is sent with them, unless {@linkplain PoolBuilder#withFunction every rank
 * has it}.
 *
 * @param <T> the type of the values
 * @param <R> the type of the results
 */
@FunctionalInterface
public interface TaskFunction<T extends @Nullable Object, R extends @Nullable Object> extends Serializable {
    /** Returns the result for one value. */
    R apply(T value) throws Exception;
}
