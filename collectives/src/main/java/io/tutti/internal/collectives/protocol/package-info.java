/** Runs plans: an actor for each communicator takes its collective calls through their phases and steps. */
@NullMarked
package io.tutti.internal.collectives.protocol;

import org.jspecify.annotations.NullMarked;
