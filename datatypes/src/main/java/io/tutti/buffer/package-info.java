/** Views of the program's memory, and the datatypes that describe them. */
@NullMarked
package io.tutti.buffer;

import org.jspecify.annotations.NullMarked;
