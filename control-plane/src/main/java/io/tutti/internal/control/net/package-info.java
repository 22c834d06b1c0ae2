/** TCP for the control plane: one framing, one codec and one server. */
@NullMarked
package io.tutti.internal.control.net;

import org.jspecify.annotations.NullMarked;
