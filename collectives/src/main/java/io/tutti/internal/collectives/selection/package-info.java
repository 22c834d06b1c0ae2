/** Chooses compositions and algorithms by rules, and turns calls into plans. */
@NullMarked
package io.tutti.internal.collectives.selection;

import org.jspecify.annotations.NullMarked;
