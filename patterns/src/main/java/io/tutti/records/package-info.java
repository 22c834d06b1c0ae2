/** Lists that are spread over ranks. Start at {@link io.tutti.records.Records}. */
@NullMarked
package io.tutti.records;

import org.jspecify.annotations.NullMarked;
