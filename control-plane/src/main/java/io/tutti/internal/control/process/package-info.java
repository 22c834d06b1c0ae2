/** Runs and ends the processes of ranks. */
@NullMarked
package io.tutti.internal.control.process;

import org.jspecify.annotations.NullMarked;
