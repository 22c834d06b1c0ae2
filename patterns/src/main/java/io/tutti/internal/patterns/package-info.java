/** What pools, arrays and record collections share. */
@NullMarked
package io.tutti.internal.patterns;

import org.jspecify.annotations.NullMarked;
