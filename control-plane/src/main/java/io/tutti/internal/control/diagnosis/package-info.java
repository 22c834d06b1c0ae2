/** What ranks are doing, whether they are deadlocked, and what they leave undone. */
@NullMarked
package io.tutti.internal.control.diagnosis;

import org.jspecify.annotations.NullMarked;
