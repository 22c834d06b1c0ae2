/** MPI for the JVM. Start at {@link io.tutti.Mpi}. */
@NullMarked
package io.tutti;

import org.jspecify.annotations.NullMarked;
