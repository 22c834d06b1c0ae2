/** Tagged messages over links: matching, the eager and rendezvous protocols, and flow control. */
@NullMarked
package io.tutti.internal.runtime.messaging;

import org.jspecify.annotations.NullMarked;
