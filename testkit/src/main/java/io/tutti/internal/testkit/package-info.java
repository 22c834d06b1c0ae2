/** The JUnit extension. JUnit drives a test, and each call into the test class is forwarded to the ranks. */
@NullMarked
package io.tutti.internal.testkit;

import org.jspecify.annotations.NullMarked;
