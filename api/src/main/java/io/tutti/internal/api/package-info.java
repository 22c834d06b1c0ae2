/** What stands between the public classes and the rank: argument checks, and the state of a communicator. */
@NullMarked
package io.tutti.internal.api;

import org.jspecify.annotations.NullMarked;
