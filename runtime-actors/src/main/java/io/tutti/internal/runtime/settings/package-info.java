/** What users can set, and where the values come from. */
@NullMarked
package io.tutti.internal.runtime.settings;

import org.jspecify.annotations.NullMarked;
