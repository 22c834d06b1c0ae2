/** Who moves a rank forward, and how threads wait. All state of a rank is guarded by its progress lock. */
@NullMarked
package io.tutti.internal.runtime.progress;

import org.jspecify.annotations.NullMarked;
