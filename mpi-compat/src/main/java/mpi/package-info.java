/** The Java bindings of Open MPI, mpiJava and MPJ Express, as a thin layer on Tutti. Start at {@link mpi.MPI}. */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
