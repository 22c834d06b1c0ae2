/** What a rank can say of itself when it stands still or leaves work behind. */
@NullMarked
package io.tutti.internal.runtime.diagnosis;

import org.jspecify.annotations.NullMarked;
