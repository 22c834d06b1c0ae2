package io.tutti.random;

import java.util.List;
import java.util.Optional;

/**
 * All that a seed stands for. The scheduler decides only how the ranks and a delayed fault interleave.
 *
 * @param revokesEarly whether a rank that gives up revokes its communicators before it closes its windows and files
 * @param recovers whether the ranks that are left agree and shrink after the steps
 * @param finale a last step on the world, in which ranks close their {@code Mpi}
 */
record Program(
        int seed,
        Layout layout,
        List<Step> steps,
        Fault fault,
        boolean revokesEarly,
        boolean recovers,
        Optional<Step> finale) {

    static Program of(int seed) {
        Generator choose = new Generator(seed);
        Layout layout = choose.oneOf(Layout.WEIGHTED);
        List<Step> steps = choose.steps(6, Generator::step);
        boolean endsJob = choose.oneIn(8);
        Fault.Kind kind = choose.oneOf(
                endsJob
                        ? List.of(Fault.Kind.NONE, Fault.Kind.CRASH, Fault.Kind.CLOSE, Fault.Kind.KILL, Fault.Kind.KILL)
                        : List.of(Fault.Kind.NONE, Fault.Kind.REVOKE, Fault.Kind.INTERRUPT, Fault.Kind.THROW));
        return new Program(
                seed,
                layout,
                steps,
                Fault.draw(choose, kind, layout.size, steps),
                !choose.oneIn(20),
                kind != Fault.Kind.CRASH && choose.oneIn(2),
                endsJob && kind == Fault.Kind.NONE ? Optional.of(MessageSteps.finale(choose)) : Optional.empty());
    }

    boolean endsJob() {
        return fault.kind().endsVictim() || finale.isPresent();
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("seed %d on %s".formatted(seed, layout));
        text.append(revokesEarly ? "" : ", revoking late").append(recovers ? ", with recovery" : "");
        steps.forEach(step -> print(step, 1, text));
        finale.ifPresent(step -> print(step, 1, text));
        return text.toString();
    }

    private void print(Step step, int depth, StringBuilder text) {
        text.append('\n').append("  ".repeat(depth)).append(step.text());
        if (step == fault.step() && fault.kind() != Fault.Kind.NONE) {
            text.append("   <-- ").append(fault);
        }
        step.body().forEach(inner -> print(inner, depth + 1, text));
    }
}
