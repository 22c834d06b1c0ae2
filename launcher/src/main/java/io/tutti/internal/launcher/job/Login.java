package io.tutti.internal.launcher.job;

import io.tutti.internal.launcher.hosts.Host;
import io.tutti.internal.runtime.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A remote shell that has answered.
 *
 * @param cache the directory in which its host keeps jars
 */
record Login(RemoteShell shell, String cache) {
    private static final long RETRY_MILLIS = 500;

    /** A short deadline is for ranks that run, not for a JVM that starts on a busy host. */
    private static final Duration LEAST_PATIENCE_TO_START = Duration.ofSeconds(60);

    /** What ssh says of a host that is there and will not have us. Trying again could get the account locked. */
    private static final List<String> REFUSALS = List.of("permission denied", "host key verification failed");

    /** Tries until the host answers, which may be as late as the job's deadline for joining. */
    @SuppressWarnings("FutureReturnValueIgnored") // a timer
    static Login to(Host host, JobPlan plan) throws IOException, InterruptedException {
        Duration late = plan.settings().get(Settings.JOIN_DEADLINE);
        Duration deadline =
                plan.timeout().filter(limit -> limit.compareTo(late) < 0).orElse(late);
        Duration patience = Collections.max(List.of(late, LEAST_PATIENCE_TO_START));
        Instant end = Instant.now().plus(deadline);
        String reason = "no answer";
        do {
            RemoteShell shell = new RemoteShell(host, plan.access(), patience);
            long leftMillis = Duration.between(Instant.now(), end).toMillis();
            CompletableFuture<Void> overdue =
                    new CompletableFuture<Void>().completeOnTimeout(null, leftMillis, TimeUnit.MILLISECONDS);
            overdue.thenRun(shell::kill);
            try {
                String cache = shell.logIn();
                if (overdue.cancel(false)) {
                    return new Login(shell, cache);
                }
            } catch (IOException e) {
                // A shell that the deadline has killed says less than the one before it.
                reason = overdue.cancel(false) ? shell.explain(e) : reason;
                if (isRefusal(reason) || shell.isMisconfigured()) {
                    throw shell.giveUp(e);
                }
            }
            shell.kill();
            Thread.sleep(RETRY_MILLIS);
        } while (Instant.now().isBefore(end));
        throw new IOException("cannot reach " + host.name() + " within " + deadline.toSeconds() + " s: " + reason);
    }

    private static boolean isRefusal(String reason) {
        return REFUSALS.stream().anyMatch(reason.toLowerCase(Locale.ROOT)::contains);
    }
}
