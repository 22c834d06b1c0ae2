/** Tutti's performance variables as Micrometer meters. Only this package needs the optional {@code micrometer-core}. */
@NullMarked
package io.tutti.micrometer;

import org.jspecify.annotations.NullMarked;
