/** Records a rank's events, and joins the records of all ranks into one archive. */
@NullMarked
package io.tutti.internal.tracing.record;

import org.jspecify.annotations.NullMarked;
