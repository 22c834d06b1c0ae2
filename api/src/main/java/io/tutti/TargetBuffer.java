package io.tutti;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.internal.api.Arguments;

/**
 * Where an operation lands in a window, for when the elements do not simply lie one after another.
 *
 * @param rank the target, or {@link PointToPoint#PROC_NULL} for none
 * @param displacement where the first item starts, in the target's units
 * @param count the number of items
 * @param type how they are laid out. It need not be the window's type
 * @param <A> the type of array that would hold them
 */
public record TargetBuffer<A>(int rank, long displacement, long count, Datatype<A> type) {
    /** Checks that there is a type. */
    public TargetBuffer {
        Arguments.present(type, "target type", ErrorClass.TYPE);
    }
}
