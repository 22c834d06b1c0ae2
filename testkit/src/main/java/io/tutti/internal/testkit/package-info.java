/**
 * The JUnit extension. JUnit drives a test, and each call into the test class is forwarded to the ranks.
 *
 * <p>{@code RanksExtension} intercepts the calls, and a {@code Script} makes them in one {@code Trial} for each {@code
 * Shape} of job that the test asks for. A trial borrows a {@code Crew}, which has a {@code Seat} for each rank and
 * sends them all the same orders. A {@code Worker} in the seat's thread or process carries these out.
 */
@NullMarked
package io.tutti.internal.testkit;

import org.jspecify.annotations.NullMarked;
