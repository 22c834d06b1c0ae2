/** Turns the program's calls into the events of a trace. */
@NullMarked
package io.tutti.internal.api.trace;

import org.jspecify.annotations.NullMarked;
