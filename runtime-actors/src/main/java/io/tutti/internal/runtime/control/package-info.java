/** The control protocol between the launcher and its ranks, and the rank's end of it. */
@NullMarked
package io.tutti.internal.runtime.control;

import org.jspecify.annotations.NullMarked;
