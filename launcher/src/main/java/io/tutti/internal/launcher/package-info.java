/** The command line: its commands, their options and the parts of this installation. */
@NullMarked
package io.tutti.internal.launcher;

import org.jspecify.annotations.NullMarked;
