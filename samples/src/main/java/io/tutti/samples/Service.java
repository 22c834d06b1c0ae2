package io.tutti.samples;

import io.tutti.Communicator;
import io.tutti.ElasticGroup;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * One member of a service that counts requests by key. Start as many as you like, at any time, and stop or kill any of
 * them: the others go on, and only the keys of the one that came or went move.
 */
public final class Service {
    private static final String SECRET = "SERVICE_SECRET";
    private static final String USAGE =
            "usage: service HOST:PORT, with the same secret in " + SECRET + " on all members";
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final long PAUSE_MILLIS = 50;

    private Service() {}

    /** Runs one member, until the JVM is asked to end. */
    public static void main(String[] args) throws InterruptedException {
        String secret = System.getenv(SECRET);
        if (args.length != 1 || args[0].startsWith("-") || secret == null) {
            System.err.println(USAGE);
            System.exit(args.length == 1 && args[0].equals("--help") ? 0 : 2);
            return;
        }
        CompletableFuture<Void> stop = new CompletableFuture<>();
        CompletableFuture<Boolean> left = new CompletableFuture<>();
        try (ElasticGroup group = ElasticGroup.at(args[0], secret).joinOrFound(PATIENCE)) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                stop.complete(null);
                left.completeOnTimeout(false, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                        .join();
            }));
            serve(group, stop);
        } finally {
            left.complete(true);
        }
    }

    private static void serve(ElasticGroup group, CompletableFuture<?> stop) throws InterruptedException {
        Shard shard = new Shard();
        for (boolean isNew = true; ; isNew = group.update()) {
            Communicator members = group.communicator();
            try {
                String change = isNew ? shard.rebalance(members) : "";
                shard.serveRound(members);
                if (isNew) {
                    System.out.println("member " + members.rank() + " of " + members.size() + ": " + change);
                }
            } catch (MpiException e) {
                // After the loss of a member, the next update gives a communicator without it.
                if (!e.errorClass().equals(ErrorClass.PROC_FAILED)
                        && !e.errorClass().equals(ErrorClass.REVOKED)) {
                    throw e;
                }
            }
            Thread.sleep(PAUSE_MILLIS);
            if (stop.isDone()) {
                // Leaving in place of an update fails no call of the others.
                return;
            }
        }
    }
}
