package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Role;

/**
 * Collectives between the two groups of an intercommunicator, through rank 0 of each. Each costs its local collectives
 * plus one message. Both directions run at once, so the groups need not agree on an order.
 */
final class Intergroup {
    private Intergroup() {}

    static void barrier(TeamCall call) {
        call.barrier(call.team()).run(Role.WHOLE);
        swapAndBcast(call, BufferRange.EMPTY);
    }

    static void bcast(TeamCall call) {
        fromRoot(call, call.out());
        if (!call.isRoot()) {
            call.bcast(call.team(), 0, call.out()).run(Role.WHOLE);
        }
    }

    static void scatter(TeamCall call) {
        if (call.isRoot()) {
            fromRoot(call, call.in());
        } else {
            BufferRange all = TeamCall.scratchAtFirst(
                    call.team(), call.out().length() * call.team().size());
            fromRoot(call, all);
            call.scatter(call.team(), all, call.out()).run(Role.WHOLE);
        }
    }

    static void gather(TeamCall call) {
        toRoot(call, call.isRoot() ? call.out() : gatherLocally(call));
    }

    static void reduce(TeamCall call) {
        toRoot(call, call.isRoot() ? call.out() : reduceLocally(call));
    }

    static void allgather(TeamCall call) {
        swapAndBcast(call, gatherLocally(call));
    }

    /** No rank knows the sizes in its own group, so each sends straight to the remote rank 0. */
    static void allgatherv(TeamCall call) {
        Team remote = call.remote();
        remote.startSend(call.in(), 0);
        for (int peer = 0; call.team().rank() == 0 && peer < remote.size(); peer++) {
            remote.startReceive(call.planKey().receive().in(call.out(), peer), peer);
        }
        remote.awaitAll();
        call.bcast(call.team(), 0, call.out()).run(Role.WHOLE);
    }

    static void allreduce(TeamCall call) {
        swapAndBcast(call, reduceLocally(call));
    }

    static void reduceScatter(TeamCall call) {
        Team team = call.team();
        BufferRange ours = reduceLocally(call);
        BufferRange theirs = team.scratchLike(ours);
        swap(call, ours, theirs);
        if (call.planKey().collective() == Collective.REDUCE_SCATTER_BLOCK) {
            call.scatter(team, theirs, call.out()).run(Role.WHOLE);
        } else {
            Blocks own = Blocks.each(call.out().length());
            call.part(team, Collective.SCATTERV, 0, call.planKey().receive(), own, theirs, call.out())
                    .run(Role.WHOLE);
        }
    }

    private static BufferRange gatherLocally(TeamCall call) {
        BufferRange all = TeamCall.scratchAtFirst(
                call.team(), call.in().length() * call.team().size());
        call.gather(call.team(), call.in(), all).run(Role.WHOLE);
        return all;
    }

    private static BufferRange reduceLocally(TeamCall call) {
        BufferRange sum = TeamCall.scratchAtFirst(call.team(), call.in().length());
        call.reduce(call.team(), 0, call.in(), sum).run(Role.WHOLE);
        return sum;
    }

    private static void fromRoot(TeamCall call, BufferRange data) {
        if (call.isRoot()) {
            call.remote().send(data, 0);
        } else if (call.team().rank() == 0) {
            call.team().receive(data, call.root());
        }
    }

    private static void toRoot(TeamCall call, BufferRange data) {
        if (call.isRoot()) {
            call.remote().receive(data, 0);
        } else if (call.team().rank() == 0) {
            call.team().send(data, call.root());
        }
    }

    private static void swap(TeamCall call, BufferRange ours, BufferRange theirs) {
        if (call.team().rank() == 0) {
            call.remote().swap(ours, theirs, 0);
        }
    }

    private static void swapAndBcast(TeamCall call, BufferRange ours) {
        swap(call, ours, call.out());
        call.bcast(call.team(), 0, call.out()).run(Role.WHOLE);
    }
}
