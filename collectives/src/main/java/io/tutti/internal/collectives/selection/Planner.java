package io.tutti.internal.collectives.selection;

import io.tutti.internal.collectives.algorithm.Program;
import io.tutti.internal.collectives.algorithm.Team;
import io.tutti.internal.collectives.schedule.Area;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Layout;
import io.tutti.internal.collectives.schedule.Plan;
import io.tutti.internal.collectives.schedule.Role;
import io.tutti.internal.collectives.schedule.Shape;
import io.tutti.internal.collectives.schedule.Slot;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Turns the calls of one rank on one communicator into plans: barrier, bcast, reduce and allreduce. */
public final class Planner {
    private final Layout layout;

    public Planner(Rules rules, Layout layout) {
        this.layout = layout;
    }

    public Plan plan(Shape shape) {
        Program program = new Program();
        long bytes = shape.send().size(0);
        Slot out = new Slot(Area.OUTPUT, 0, bytes);
        Slot in = shape.inPlace() ? out : new Slot(Area.INPUT, 0, bytes);
        List<Integer> nodes = layout.nodes();
        Team whole = team(program, rank -> true);
        Team node = team(program, rank -> nodes.get(rank).equals(nodes.get(layout.rank())));
        boolean everyone = shape.collective() == Collective.BARRIER || shape.collective() == Collective.ALLREDUCE;
        if (everyone && shape.commutative() && node.size() < whole.size()) {
            reduce(node, in, out, 0);
            program.endPhase(Role.NODE, "linear");
            if (node.rank() == 0) {
                Team leaders = team(program, rank -> nodes.indexOf(nodes.get(rank)) == rank);
                reduce(leaders, out, out, 0);
                bcast(leaders, out, 0);
                program.endPhase(Role.LEADERS, "linear");
            }
            bcast(node, out, 0);
            program.endPhase(Role.NODE, "linear");
            return program.toPlan("hierarchical");
        }
        switch (shape.collective()) {
            case BCAST -> bcast(whole, out, shape.root());
            case REDUCE -> reduce(whole, in, out, shape.root());
            case BARRIER, ALLREDUCE -> {
                reduce(whole, in, out, 0);
                bcast(whole, out, 0);
            }
            default -> throw new UnsupportedOperationException("No algorithm for " + shape.collective());
        }
        program.endPhase(Role.WHOLE, "linear");
        return program.toPlan("flat");
    }

    private Team team(Program program, IntPredicate belongs) {
        int[] ranks = IntStream.range(0, layout.size()).filter(belongs).toArray();
        return new Team(program, Arrays.binarySearch(ranks, layout.rank()), ranks.length, rank -> ranks[rank]);
    }

    private static void bcast(Team team, Slot data, int root) {
        if (team.rank() != root) {
            team.receive(data, root);
            return;
        }
        IntStream.range(0, team.size()).filter(rank -> rank != root).forEach(rank -> team.send(data, rank));
    }

    private static void reduce(Team team, Slot in, Slot out, int root) {
        if (team.rank() != root) {
            team.send(in, root);
            return;
        }
        Slot sum = team.scratch(in.length());
        Slot incoming = team.scratch(in.length());
        for (int rank = 0; rank < team.size(); rank++) {
            if (rank != root) {
                team.receive(incoming, rank);
            }
            Slot term = rank == root ? in : incoming;
            if (rank == 0) {
                team.copy(term, sum);
            } else {
                team.combine(sum, term, sum);
            }
        }
        team.copy(sum, out);
    }
}
