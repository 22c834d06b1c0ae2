/** Turns what the user named into the command that each rank runs. */
@NullMarked
package io.tutti.internal.launcher.program;

import org.jspecify.annotations.NullMarked;
