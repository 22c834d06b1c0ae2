/** Parallel files: views, data representations, sieving and two-phase access. */
@NullMarked
package io.tutti.internal.io;

import org.jspecify.annotations.NullMarked;
