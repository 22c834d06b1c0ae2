/**
 * The JUnit extension. JUnit drives a test, and each call into the test class is forwarded to the ranks.
 *
 * <p>{@code RanksExtension} intercepts the calls, and a {@code TestCalls} makes them in one {@code TestExecution} for
 * each {@code JobSpec} that the test asks for. An execution borrows a {@code RankPool}, which has a {@code RankHost}
 * for each rank and sends them all the same orders. A {@code Worker} in the host's thread or process carries these out.
 */
@NullMarked
package io.tutti.internal.testkit;

import org.jspecify.annotations.NullMarked;
