/** Programs to learn from. Each one listed in {@code samples.txt} runs as {@code tutti run NAME}. */
@NullMarked
package io.tutti.samples;

import org.jspecify.annotations.NullMarked;
