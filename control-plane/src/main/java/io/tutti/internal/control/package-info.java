/** How a job starts, is watched and ends. */
@NullMarked
package io.tutti.internal.control;

import org.jspecify.annotations.NullMarked;
