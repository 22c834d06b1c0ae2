package io.tutti;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * One rank of a job that runs random collectives, checks every result, and recovers while ranks are killed and paused.
 * The seed decides what is called, who is struck and in which batch; the scheduler decides the exact moment.
 */
public final class Chaos {
    private static final int BATCHES = 8;
    private static final int CALLS_PER_BATCH = 4;
    private static final int MAX_DELAY_MICROS = 3000;

    private final long seed;
    private final int self;
    private final List<Integer> history = new ArrayList<>();
    private final Group everyone;
    private Communicator ranks;
    private CompletableFuture<Void> blow;

    /** Plays on what is left of the job's ranks. */
    Chaos(Mpi mpi, Communicator ranks, long seed) {
        this.seed = seed;
        this.ranks = ranks;
        self = mpi.world().rank();
        everyone = mpi.world().group();
    }

    /**
     * The arguments are the first seed, and how many ranks to kill under it and under each that follows. After each
     * seed, each survivor prints what it went through.
     */
    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Communicator ranks = mpi.world();
            for (int i = 1; i < args.length; i++) {
                Chaos chaos = new Chaos(mpi, ranks, Long.parseLong(args[0]) + i - 1);
                String outcome = chaos.run(
                        Integer.parseInt(args[i]),
                        () -> shell("kill -KILL $PPID"),
                        () -> shell("kill -STOP $PPID; sleep 0.3; kill -CONT $PPID"));
                System.out.println("seed " + chaos.seed + ": " + outcome);
                ranks = chaos.ranks;
            }
        }
    }

    private static void shell(String script) {
        try {
            new ProcessBuilder("sh", "-c", script).start().onExit().join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Kills some ranks, of which all but the first may wait for a recovery to strike in, and pauses some others.
     *
     * @return the same on all survivors: their number, and the ranks left after each batch
     */
    String run(int kills, Runnable kill, Runnable pause) {
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, ranks.size()).boxed().toList());
        Collections.shuffle(order, new Random(new SplittableRandom(seed).nextLong()));
        SplittableRandom termination = new SplittableRandom(seed * 1000 + self);
        int place = order.indexOf(ranks.rank());
        Runnable fault = place < kills ? kill : place == kills || termination.nextBoolean() ? pause : () -> {};
        int faultyBatch = termination.nextInt(BATCHES - 1);
        boolean strikesInRecovery = place > 0 && termination.nextBoolean();

        for (int batch = 0; batch < BATCHES; ) {
            if (blow != null) {
                blow.join();
            } else if (batch == faultyBatch) {
                strike(fault, termination.nextInt(MAX_DELAY_MICROS));
            }
            if (agree(attempt(batch))) {
                history.add(ranks.size());
                batch++;
            } else {
                if (strikesInRecovery && blow == null) {
                    strike(fault, termination.nextInt(MAX_DELAY_MICROS / 10));
                }
                ranks = ranks.recovery().shrink();
            }
        }
        return ranks.size() + " survivors " + Arrays.toString(members()) + " after " + history;
    }

    private void strike(Runnable fault, int delayMicros) {
        blow = after(delayMicros, fault);
    }

    /** Runs a task on a thread of its own, after a delay. */
    public static CompletableFuture<Void> after(int delayMicros, Runnable task) {
        return CompletableFuture.runAsync(
                () -> {
                    LockSupport.parkNanos(MICROSECONDS.toNanos(delayMicros));
                    task.run();
                },
                delayed -> new Thread(delayed).start());
    }

    private boolean attempt(int batch) {
        SplittableRandom random = new SplittableRandom(seed * 1000 - batch - 1);
        return survives(() -> {
            for (int call = 0; call < CALLS_PER_BATCH; call++) {
                RandomCollective.draw(random, ranks.size()).callAndCheck(ranks, members());
            }
            return true;
        });
    }

    private boolean agree(boolean hasSucceeded) {
        if (!hasSucceeded) {
            ranks.recovery().revoke();
        }
        return survives(() -> ranks.recovery().agree(hasSucceeded));
    }

    private static boolean survives(BooleanSupplier calls) {
        try {
            return calls.getAsBoolean();
        } catch (MpiException e) {
            if (e.errorClass() != ErrorClass.PROC_FAILED && e.errorClass() != ErrorClass.REVOKED) {
                throw e;
            }
            return false;
        }
    }

    private int[] members() {
        return ranks.group().translate(IntStream.range(0, ranks.size()).toArray(), everyone);
    }
}
