/** Objects as bytes, through Kryo. */
@NullMarked
package io.tutti.internal.data.object;

import org.jspecify.annotations.NullMarked;
