/** Starts the ranks, relays their output, names the first cause of a failure and leaves nothing behind. */
@NullMarked
package io.tutti.internal.launcher.job;

import org.jspecify.annotations.NullMarked;
