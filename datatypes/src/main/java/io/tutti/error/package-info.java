/** The exception that Tutti throws, and MPI's error classes. */
@NullMarked
package io.tutti.error;

import org.jspecify.annotations.NullMarked;
