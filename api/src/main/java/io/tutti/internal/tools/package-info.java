/** Performance variables, their readings, and how JMX shows them. */
@NullMarked
package io.tutti.internal.tools;

import org.jspecify.annotations.NullMarked;
