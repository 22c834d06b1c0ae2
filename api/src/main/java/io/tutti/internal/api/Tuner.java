package io.tutti.internal.api;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.protocol.CollectiveCall;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.PlanKey;
import io.tutti.internal.collectives.selection.Choice;
import io.tutti.internal.collectives.selection.RulesWriter;
import io.tutti.op.DoubleOp;
import io.tutti.op.LongOp;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.agrona.BitUtil;

/** Measures the candidates for collectives on the ranks of a communicator, and writes the winners as rules. */
public final class Tuner {
    /** The candidates take turns, so that neither the compiler's warm-up nor a busy moment decides. */
    private static final int TURNS = 3;

    private static final int MAX_SAMPLES = 1 << 14;

    private final CollectiveCalls trial;
    private final CollectiveCalls control;
    private final long turnNs;
    private final long[] samples = new long[MAX_SAMPLES];

    private Tuner(CommunicatorState trial, CommunicatorState control, Duration each) {
        this.trial = new CollectiveCalls(trial);
        this.control = new CollectiveCalls(control);
        turnNs = each.toNanos() / TURNS;
    }

    /** Returns the text of the rules file, which is the same on all ranks. */
    public static String tune(
            CommunicatorState context,
            List<String> labels,
            List<Long> sizes,
            Duration each,
            Consumer<String> progress) {
        if (context.isInter()) {
            throw new MpiException(ErrorClass.COMM, "only an intracommunicator can be tuned");
        }
        List<PlanKey> shapes = shapesOf(labels, sizes);
        CommunicatorState trial = context.duplicate();
        CommunicatorState control = context.duplicate();
        try {
            Tuner tuner = new Tuner(trial, control, each);
            List<RulesWriter.Winner> winners = new ArrayList<>();
            for (PlanKey shape : shapes) {
                String count = "[%d/%d] ".formatted(winners.size() + 1, shapes.size());
                winners.add(tuner.race(shape, line -> progress.accept(count + line)));
            }
            return RulesWriter.write(tuner.trial.layout(), winners);
        } finally {
            trial.close();
            control.close();
        }
    }

    /** What is to be measured. It throws if a collective cannot be, or a size is out of range. */
    public static List<PlanKey> shapesOf(List<String> labels, List<Long> sizes) {
        if (sizes.isEmpty() || sizes.stream().anyMatch(size -> size < 0 || size > 1 << 30)) {
            throw new MpiException(ErrorClass.ARG, "the sizes must be from 0 bytes to 1 GiB, not " + sizes);
        }
        return labels.stream()
                .flatMap(label -> sizes.stream().sorted().map(size -> shapeOf(label, size)))
                .distinct()
                .toList();
    }

    private static PlanKey shapeOf(String label, long size) {
        for (Collective collective : Collective.values()) {
            boolean isBlocking = label.equals(collective.label(true));
            if (!collective.isNeighborhood() && (isBlocking || label.equals(collective.label(false)))) {
                long bytes = collective == Collective.BARRIER ? 0 : BitUtil.align(size, Double.BYTES);
                return PlanKey.of(collective, bytes).withBlocking(isBlocking);
            }
        }
        throw new MpiException(
                ErrorClass.ARG, "'" + label + "' is not a collective to tune, such as bcast or iallreduce");
    }

    private RulesWriter.Winner race(PlanKey shape, Consumer<String> progress) {
        long bytes = shape.send().size(0);
        String label = shape.collective().label(shape.blocking());
        CollectiveCall call = describe(trial.newCall(shape.blocking()), shape.collective(), bytes / Double.BYTES);
        List<Choice> choices = trial.withPlans(plans -> plans.candidates(call.planKey()));
        long[] bestNs = new long[choices.size()];
        Arrays.fill(bestNs, Long.MAX_VALUE);
        for (int turn = 0; turn < TURNS * choices.size(); turn++) {
            int index = turn % choices.size();
            trial.force(label, choices.get(index));
            bestNs[index] = Math.min(bestNs[index], medianNs(call));
        }
        int winner = IntStream.range(0, bestNs.length)
                .reduce((one, other) -> bestNs[other] < bestNs[one] ? other : one)
                .orElseThrow();
        progress.accept(String.format(
                Locale.ROOT,
                "%s of %d bytes: %s, %.2f us (the slowest of %d took %.2f)",
                label,
                bytes,
                choices.get(winner),
                bestNs[winner] / 1e3,
                bestNs.length,
                LongStream.of(bestNs).max().orElseThrow() / 1e3));
        return new RulesWriter.Winner(shape.collective(), shape.blocking(), bytes, choices.get(winner));
    }

    /** The median time of a call on the rank where that is longest. */
    private long medianNs(CollectiveCall call) {
        int count = 0;
        long endNs = System.nanoTime() + turnNs;
        // Agreeing on whether to go on also lines the ranks up for the next call.
        while (count < MAX_SAMPLES && (greatest(System.nanoTime() - endNs) < 0 || count == 0)) {
            long startNs = System.nanoTime();
            trial.context.run(call);
            samples[count++] = System.nanoTime() - startNs;
        }
        Arrays.sort(samples, 0, count);
        return greatest(samples[count / 2]);
    }

    private long greatest(long value) {
        long[] one = {value};
        Buffer<long[]> buffer = Buffer.of(one);
        control.run(control.reductions.allreduce(control.blocking(), buffer, buffer, LongOp.MAX));
        return one[0];
    }

    private CollectiveCall describe(CollectiveCall call, Collective collective, long count) {
        long[] counts = new long[trial.peers()];
        Arrays.fill(counts, count);
        Buffer<double[]> sent = Buffer.of(Operands.newArray(Datatype.DOUBLE, count * counts.length));
        Buffer<double[]> received = Buffer.of(Operands.newArray(Datatype.DOUBLE, count * counts.length));
        Buffer<double[]> in = sent.slice(0, count);
        Buffer<double[]> out = received.slice(0, count);
        DividedBuffer from = DividedBuffer.of(sent, counts, null);
        DividedBuffer into = DividedBuffer.of(received, counts, null);
        ReductionCalls reductions = trial.reductions;
        return switch (collective) {
            case BARRIER -> trial.barrier(call);
            case BCAST -> trial.broadcast(call, out, 0);
            case GATHER -> trial.gather(call, in, received, 0);
            case GATHERV -> trial.gatherv(call, in, into, 0);
            case SCATTER -> trial.scatter(call, sent, out, 0);
            case SCATTERV -> trial.scatterv(call, from, out, 0);
            case ALLGATHER -> trial.allgather(call, in, received);
            case ALLGATHERV -> trial.allgatherv(call, in, into);
            case ALLTOALL -> trial.alltoall(call, sent, received);
            case ALLTOALLV -> trial.alltoallv(call, from, into);
            case ALLTOALLW -> trial.alltoallw(call, from, into);
            case REDUCE -> reductions.reduce(call, in, out, DoubleOp.SUM, 0);
            case ALLREDUCE -> reductions.allreduce(call, in, out, DoubleOp.SUM);
            case REDUCE_SCATTER -> reductions.reduceScatter(call, sent, out, counts, DoubleOp.SUM);
            case REDUCE_SCATTER_BLOCK -> reductions.reduceScatterBlock(call, sent, out, DoubleOp.SUM);
            case SCAN -> reductions.scan(call, in, out, DoubleOp.SUM);
            case EXSCAN -> reductions.exscan(call, in, out, DoubleOp.SUM);
            default -> throw new IllegalArgumentException(collective + " needs a topology");
        };
    }
}
