/** The benchmark behind {@code tutti bench}. Its twin for native MPIs is {@code bench/bench.c}. */
@NullMarked
package io.tutti.samples.bench;

import org.jspecify.annotations.NullMarked;
