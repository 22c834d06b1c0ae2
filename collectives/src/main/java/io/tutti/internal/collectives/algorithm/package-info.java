/** The algorithm families, each a pure function that writes one rank's steps. */
@NullMarked
package io.tutti.internal.collectives.algorithm;

import org.jspecify.annotations.NullMarked;
