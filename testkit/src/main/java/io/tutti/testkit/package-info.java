/** Runs JUnit 5 tests on several ranks. Start at {@link io.tutti.testkit.MpiTest}. */
@NullMarked
package io.tutti.testkit;

import org.jspecify.annotations.NullMarked;
