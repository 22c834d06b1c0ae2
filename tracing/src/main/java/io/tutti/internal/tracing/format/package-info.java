/** The files of an OTF2 3.0 archive: their constants, encodings and writers. */
@NullMarked
package io.tutti.internal.tracing.format;

import org.jspecify.annotations.NullMarked;
