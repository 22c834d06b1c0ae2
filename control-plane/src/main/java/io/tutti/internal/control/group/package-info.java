/** How the members of an elastic group and its newcomers find each other, at an address that any of them may hold. */
@NullMarked
package io.tutti.internal.control.group;

import org.jspecify.annotations.NullMarked;
