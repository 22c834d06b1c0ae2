/** How a rank finds its job, and how it hears what becomes of the other ranks. */
@NullMarked
package io.tutti.internal.runtime.bootstrap;

import org.jspecify.annotations.NullMarked;
