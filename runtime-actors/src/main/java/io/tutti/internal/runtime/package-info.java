/** One rank of a job, put together from its parts. */
@NullMarked
package io.tutti.internal.runtime;

import org.jspecify.annotations.NullMarked;
