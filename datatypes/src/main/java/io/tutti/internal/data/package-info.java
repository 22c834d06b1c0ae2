/** Memory as a packed stream of bytes: layouts, copies and reductions. */
@NullMarked
package io.tutti.internal.data;

import org.jspecify.annotations.NullMarked;
