/** Agreement among ranks that may fail at any moment. */
@NullMarked
package io.tutti.internal.runtime.recovery;

import org.jspecify.annotations.NullMarked;
