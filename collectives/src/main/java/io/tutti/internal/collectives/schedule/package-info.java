/** What one rank does in a collective call, as data: steps, phases and plans. */
@NullMarked
package io.tutti.internal.collectives.schedule;

import org.jspecify.annotations.NullMarked;
