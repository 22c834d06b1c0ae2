/**
 * Starts the ranks, relays their output, names the first cause of a failure and leaves nothing behind.
 *
 * <p>{@code Job} runs a {@code JobPlan}. Each host is a {@code NodeLauncher}: a {@code LocalNodeLauncher} starts
 * processes, and a {@code RemoteNodeLauncher} has an {@code Agent} drive the {@code LocalNodeLauncher} of another host.
 * Exits from the node launchers and messages from the ranks meet in the {@code JobSupervisor}, which decides the {@code
 * Outcome}.
 */
@NullMarked
package io.tutti.internal.launcher.job;

import org.jspecify.annotations.NullMarked;
