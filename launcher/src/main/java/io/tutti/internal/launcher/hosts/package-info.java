/** The hosts of a job, from host files and schedulers, and the ranks that each gets. */
@NullMarked
package io.tutti.internal.launcher.hosts;

import org.jspecify.annotations.NullMarked;
