/** An executor whose workers are ranks. Start at {@link io.tutti.pool.TaskPool}. */
@NullMarked
package io.tutti.pool;

import org.jspecify.annotations.NullMarked;
