/**
 * MPI for the JVM. Start at {@link io.tutti.Mpi}, and go on to {@link io.tutti.Communicator}.
 *
 * <ul>
 *   <li>Data is a {@link io.tutti.buffer.Buffer}, which knows its type and count. Among a call's parameters it
 *       comes before ranks and tags.
 *   <li>A failed call throws an {@link io.tutti.error.MpiException}.
 *   <li>Nothing is null unless it is marked {@code @Nullable}.
 *   <li>Later releases keep every signature of the public packages, but may add methods to their interfaces and
 *       constants to their enums. Nothing under {@code io.tutti.internal} is kept.
 * </ul>
 */
@NullMarked
package io.tutti;

import org.jspecify.annotations.NullMarked;
