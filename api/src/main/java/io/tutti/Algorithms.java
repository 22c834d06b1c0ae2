package io.tutti;

import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CollectiveCalls;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.Tuner;
import io.tutti.internal.collectives.protocol.CollectiveCall;
import io.tutti.internal.collectives.protocol.PlanCache;
import io.tutti.internal.collectives.schedule.Phase;
import io.tutti.internal.collectives.selection.Choice;
import io.tutti.internal.collectives.selection.Explanation;
import io.tutti.internal.runtime.progress.Operation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The choice of algorithms for one communicator's collectives. Collectives have the names that rules give them, such as
 * {@code bcast}, {@code reduce_scatter_block} or, for the non-blocking and persistent forms, {@code iallreduce}.
 *
 * <pre>{@code
 * System.out.println(world.algorithms().explain().allreduce(input, result, DoubleOp.SUM));
 * }</pre>
 */
public final class Algorithms {
    private final Communicator communicator;
    private final CommunicatorState context;
    private final CollectiveCalls calls;

    Algorithms(Communicator communicator) {
        this.communicator = communicator;
        context = communicator.context;
        calls = communicator.calls;
    }

    /** Returns collectives that only say what their blocking form would run, and why. One rank may ask alone. */
    public CollectiveOperations<Selection> explain() {
        return new Explainer(true);
    }

    /** Like {@link #explain}, for the non-blocking and persistent forms. */
    public CollectiveOperations<Selection> explainNonBlocking() {
        return new Explainer(false);
    }

    /** Returns, without reasons, the steps in which this rank took part in the latest collective that ended here. */
    public Optional<Selection> lastRun() {
        return context.call("lastRun", () -> calls.withPlans(PlanCache::lastRun))
                .map(plan -> new Selection(
                        plan.composition(),
                        plan.phases().stream().map(Phase::algorithm).toList(),
                        List.of()));
    }

    /**
     * Makes a collective take a composition and an algorithm from now on; an empty one is left to the rules. All ranks
     * must do the same. A call that does not meet their needs fails.
     *
     * @param composition a name such as {@code two_level}, or MPICH's letter or id
     * @param algorithm an id or its end, then any parameters: {@code gentran_tree k=4}. Without a composition it runs
     *     on the whole communicator.
     */
    public void force(String collective, String composition, String algorithm) {
        try {
            calls.force(
                    Arguments.present(collective, "collective"),
                    new Choice(
                            Arguments.present(composition, "composition"), Arguments.present(algorithm, "algorithm")));
        } catch (MpiException e) {
            throw context.report("force", e);
        }
    }

    /**
     * Measures the candidates on these ranks, which all make this call, and returns the text of a rules file that
     * chooses the winners.
     *
     * @param sizes the bytes of a vector, or of one rank's block
     * @param each how long each candidate runs at each size
     * @param progress gets a line for each collective and size
     */
    public String tune(List<String> collectives, List<Long> sizes, Duration each, Consumer<String> progress) {
        return context.call(
                "tune",
                () -> Tuner.tune(
                        context,
                        Arguments.present(collectives, "list of collectives"),
                        Arguments.present(sizes, "list of sizes"),
                        Arguments.present(each, "duration"),
                        Arguments.present(progress, "consumer of progress")));
    }

    private final class Explainer extends CollectiveOperations<Selection> {
        private final boolean isBlocking;

        Explainer(boolean isBlocking) {
            super(Algorithms.this.communicator);
            this.isBlocking = isBlocking;
        }

        @Override
        CollectiveCall newCall() {
            return Algorithms.this.calls.newCall(isBlocking);
        }

        @Override
        Selection submit(String name, Operation operation) {
            CollectiveCall call = (CollectiveCall) operation;
            Explanation explanation = Algorithms.this.calls.withPlans(plans -> plans.explain(call.planKey()));
            return new Selection(explanation.composition(), explanation.algorithms(), explanation.reasons());
        }
    }
}
