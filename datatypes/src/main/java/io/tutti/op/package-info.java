/** Reduction operators. */
@NullMarked
package io.tutti.op;

import org.jspecify.annotations.NullMarked;
