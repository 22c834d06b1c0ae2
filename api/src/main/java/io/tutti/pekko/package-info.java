/** Tutti's streams as Pekko Streams stages. Only this package needs the optional {@code pekko-stream} jar. */
@NullMarked
package io.tutti.pekko;

import org.jspecify.annotations.NullMarked;
