/** Values that a program caches on datatypes, communicators and windows. */
@NullMarked
package io.tutti.attribute;

import org.jspecify.annotations.NullMarked;
