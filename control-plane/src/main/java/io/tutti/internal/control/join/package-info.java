/** How ranks that no hub has placed find each other: through PMI, a rendezvous or the application. */
@NullMarked
package io.tutti.internal.control.join;

import org.jspecify.annotations.NullMarked;
