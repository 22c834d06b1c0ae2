/** Analyses a trace, and writes the result as one HTML page. */
@NullMarked
package io.tutti.internal.tracing.report;

import org.jspecify.annotations.NullMarked;
