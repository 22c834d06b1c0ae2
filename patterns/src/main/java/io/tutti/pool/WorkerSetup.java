package io.tutti.pool;

import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** What a worker has before its first task. */
record WorkerSetup(@Nullable Action initializer, List<TaskFunction<?, ?>> functions) {
    /** The indices of the functions whose values are tasks themselves. */
    static final int CALL = -1;

    static final int RUN = -2;

    /** Returns how an assignment names a function. */
    Object referenceTo(TaskFunction<?, ?> function) {
        int index = functions.indexOf(function);
        return index < 0 ? function : index;
    }

    /** Applies the function that an assignment names. */
    @SuppressWarnings({"unchecked", "NullAway"}) // the signatures of TaskPool match values with their function
    @Nullable
    Object apply(Object reference, @Nullable Object value) throws Exception {
        if (!(reference instanceof Integer index)) {
            return ((TaskFunction<Object, ?>) reference).apply(value);
        } else if (index >= functions.size()) {
            throw new IllegalStateException("rank 0 has given more functions to withFunction than this rank");
        } else if (index >= 0) {
            return apply(functions.get(index), value);
        } else if (index == CALL) {
            return ((Callable<?>) value).call();
        } else if (value instanceof Action action) {
            action.perform();
        } else {
            ((Runnable) value).run();
        }
        return null;
    }
}
