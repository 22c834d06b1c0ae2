package io.tutti.internal.launcher.job;

/** How a job ended: the launcher's exit status, and what it tells the user, if anything. */
record Outcome(int status, String message) {}
