/**
 * The TCP connections by which ranks find and watch each other. {@code Bootstraps} picks the way.
 *
 * <ul>
 *   <li>Under {@code tutti run}, a {@code LauncherBootstrap} talks to the launcher's {@code ControlServer}.
 *   <li>Otherwise a {@code PeerBootstrap} swaps addresses through an {@code Exchange}, which is {@code Pmi}, a {@code
 *       Rendezvous} or a {@code HostExchange}, and then watches the other ranks over a {@code Mesh}.
 *   <li>Different jobs meet at a {@code Door}, and watch each other over {@code Lifelines}.
 * </ul>
 */
@NullMarked
package io.tutti.internal.runtime.control;

import org.jspecify.annotations.NullMarked;
