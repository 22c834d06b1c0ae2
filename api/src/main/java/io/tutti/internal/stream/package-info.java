/** Streams of objects between ranks: batches that travel on credit, behind the interfaces of {@code Flow}. */
@NullMarked
package io.tutti.internal.stream;

import org.jspecify.annotations.NullMarked;
