/** Reads OTF2 archives as streams of events. */
@NullMarked
package io.tutti.internal.tracing.read;

import org.jspecify.annotations.NullMarked;
