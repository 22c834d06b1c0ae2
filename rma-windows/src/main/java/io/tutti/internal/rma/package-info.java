/** One-sided windows: plain memory operations within a node, and requests to a server on the target elsewhere. */
@NullMarked
package io.tutti.internal.rma;

import org.jspecify.annotations.NullMarked;
