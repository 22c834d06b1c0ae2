/** The rank's actor system, whose mailboxes run on the thread that polls. */
@NullMarked
package io.tutti.internal.runtime.actors;

import org.jspecify.annotations.NullMarked;
