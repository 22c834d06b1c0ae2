/** Arrays in blocks over a grid of ranks. Start at {@link io.tutti.array.DistributedArray}. */
@NullMarked
package io.tutti.array;

import org.jspecify.annotations.NullMarked;
