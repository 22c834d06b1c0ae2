/** The messages and the rules of the control plane. Nothing here does I/O, reads a clock or starts a thread. */
@NullMarked
package io.tutti.internal.control.protocol;

import org.jspecify.annotations.NullMarked;
