/**
 * How a job starts, is watched and ends.
 *
 * <p>Every participant runs one state machine, {@code ControlNode}, on a {@code ControlServer}. A {@code Hub} is the
 * participant in a launcher or in JUnit's JVM, and a {@code ControlMember} that of a rank. With no hub, the ranks form
 * a tree. A rank sees all this as its {@code Bootstrap}.
 */
@NullMarked
package io.tutti.internal.control;

import org.jspecify.annotations.NullMarked;
