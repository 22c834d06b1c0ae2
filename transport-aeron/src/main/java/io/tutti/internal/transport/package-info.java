/** Ordered, reliable frame links between ranks. Nothing here is thread-safe, blocks for a peer, or knows of MPI. */
@NullMarked
package io.tutti.internal.transport;

import org.jspecify.annotations.NullMarked;
