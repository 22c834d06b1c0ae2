package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.PlanKey;
import io.tutti.internal.collectives.schedule.Role;

/** The node-aware compositions: collectives within each node, and between the nodes' leaders. */
public final class Hierarchy {
    /** The algorithm named in a phase that only moves or combines data between two collectives. */
    private static final String RELAY = "relay";

    private final TeamCall call;
    private final Nodes nodes;
    private final Team whole;
    private final Team node;
    private final Team leaders;
    private final BufferRange in;
    private final BufferRange out;
    private final int myNode;

    public Hierarchy(TeamCall call, Nodes nodes) {
        this.call = call;
        this.nodes = nodes;
        in = call.in();
        out = call.out();
        whole = call.team();
        myNode = nodes.nodeOf(whole.rank());
        node = whole.part(nodes.placeOf(whole.rank()), nodes.size(myNode), place -> nodes.member(myNode, place));
        leaders = whole.part(node.rank() == 0 ? myNode : Team.OUTSIDE, nodes.count(), index -> nodes.member(index, 0));
    }

    /** Node barrier, leaders' barrier, and an empty node bcast as the release. */
    public void barrier() {
        call.barrier(node).run(Role.NODE);
        if (leaders.size() > 1) {
            call.barrier(leaders).run(Role.LEADERS);
            call.bcast(node, 0, BufferRange.EMPTY).run(Role.NODE);
        }
    }

    /** The root sends to its leader; leaders' bcast; node bcast everywhere. */
    public void bcastViaLeader() {
        int rootNode = nodes.nodeOf(call.root());
        whole.pass(out, call.root(), out, nodes.member(rootNode, 0));
        whole.endPhase(Role.NODE, RELAY);
        call.bcast(leaders, rootNode, out).run(Role.LEADERS);
        call.bcast(myNode == rootNode ? node.sparing(nodes.placeOf(call.root())) : node, 0, out)
                .run(Role.NODE);
    }

    /** Node bcast from the root, unless it is a leader; leaders' bcast; node bcast where it is still due. */
    public void bcastRootNodeFirst() {
        int rootNode = nodes.nodeOf(call.root());
        boolean first = myNode == rootNode && nodes.placeOf(call.root()) > 0;
        if (first) {
            call.bcast(node, nodes.placeOf(call.root()), out).run(Role.NODE);
        }
        call.bcast(leaders, rootNode, out).run(Role.LEADERS);
        if (!first) {
            call.bcast(node, 0, out).run(Role.NODE);
        }
    }

    /** Node reduce; leaders' reduce to rank 0, which sends the result to the root. */
    public void reduceViaRankZero() {
        BufferRange sum = call.isRoot() ? out : TeamCall.scratchAtFirst(node, in.length());
        call.reduce(leaders, 0, reduceOnNode(sum), sum).run(Role.LEADERS);
        whole.pass(sum, 0, out, call.root());
        whole.endPhase(Role.WHOLE, RELAY);
    }

    /** Node reduce on the other nodes; leaders' reduce to the root's node; node reduce there. */
    public void reduceRootNodeLast() {
        int rootNode = nodes.nodeOf(call.root());
        BufferRange sum = call.isRoot() ? out : TeamCall.scratchAtFirst(node, in.length());
        call.reduce(leaders, rootNode, myNode == rootNode ? in : reduceOnNode(sum), sum)
                .run(Role.LEADERS);
        if (myNode == rootNode) {
            call.reduce(node, nodes.placeOf(call.root()), leaders.includesMe() ? sum : in, out)
                    .run(Role.NODE);
        }
    }

    /** Node reduce; leaders' allreduce; node bcast. */
    public void allreduce() {
        call.part(leaders, Collective.ALLREDUCE, PlanKey.NO_ROOT, in.length(), reduceOnNode(out), out)
                .run(Role.LEADERS);
        call.bcast(node, 0, out).run(Role.NODE);
    }

    /** Returns where the leader has its node's result. */
    private BufferRange reduceOnNode(BufferRange sum) {
        if (node.size() == 1) {
            return in;
        }
        call.reduce(node, 0, in, sum).run(Role.NODE);
        return leaders.includesMe() ? sum : in;
    }

    /** Node scan; leaders' scan of the nodes' totals; each node then puts the total before it in front. */
    public void scan() {
        call.part(node, Collective.SCAN, PlanKey.NO_ROOT, in.length(), in, out).run(Role.NODE);
        if (leaders.size() == 1) {
            return;
        }
        BufferRange total = whole.scratchLike(out);
        BufferRange before = whole.scratchLike(out);
        node.pass(out, node.size() - 1, total, 0);
        whole.endPhase(Role.NODE, RELAY);
        call.part(leaders, Collective.SCAN, PlanKey.NO_ROOT, in.length(), total, total)
                .run(Role.LEADERS);
        if (leaders.includesMe() && myNode + 1 < leaders.size()) {
            leaders.startSend(total, myNode + 1);
        }
        if (leaders.includesMe() && myNode > 0) {
            leaders.startReceive(before, myNode - 1);
        }
        whole.endPhase(Role.LEADERS, RELAY);
        if (myNode > 0) {
            call.bcast(node, 0, before).run(Role.NODE);
            whole.combine(before, out, out);
            whole.endPhase(Role.NODE, RELAY);
        }
    }

    /** Node gather; leaders' allgatherv; node bcast. Each block crosses the network once per node, not per rank. */
    public void allgather() {
        Blocks blocks = Blocks.each(in.length());
        Blocks perNode = Blocks.of(nodes.count(), index -> blocks.offset(nodes.size(index)));
        boolean reorders = leaders.includesMe() && !nodes.areConsecutive();
        BufferRange byNode = reorders ? whole.scratchLike(out) : out;
        BufferRange ours = perNode.in(byNode, myNode);
        call.gather(node, in, ours).run(Role.NODE);
        call.part(leaders, Collective.ALLGATHERV, PlanKey.NO_ROOT, Blocks.each(ours.length()), perNode, ours, byNode)
                .run(Role.LEADERS);
        if (reorders) {
            int[] ranks = nodes.inNodeOrder();
            for (int index = 0; index < ranks.length; index++) {
                whole.copy(blocks.in(byNode, index), blocks.in(out, ranks[index]));
            }
            whole.endPhase(Role.LEADERS, RELAY);
        }
        call.bcast(node, 0, out).run(Role.NODE);
    }

    /** Node gather; leaders' alltoallv; node scatter. One message goes between two nodes, not one per pair of ranks. */
    public void alltoall() {
        int size = whole.size();
        int locals = node.size();
        Blocks blocks = call.planKey().receive();
        Blocks perNode = Blocks.of(nodes.count(), index -> blocks.offset(locals * nodes.size(index)));
        BufferRange first = TeamCall.scratchAtFirst(node, out.length() * locals);
        BufferRange second = whole.scratchLike(first);
        int[] ranks = leaders.includesMe() ? nodes.inNodeOrder() : new int[0];
        call.gather(node, in, first).run(Role.NODE);
        // Between two nodes, blocks travel sorted by receiver, and for one receiver by sender.
        for (int index = 0; index < ranks.length * locals; index++) {
            whole.copy(blocks.in(first, index % locals * size + ranks[index / locals]), blocks.in(second, index));
        }
        call.part(leaders, Collective.ALLTOALLV, PlanKey.NO_ROOT, perNode, perNode, second, first)
                .run(Role.LEADERS);
        for (int sender : ranks) {
            int from = nodes.nodeOf(sender);
            for (int local = 0; local < locals; local++) {
                BufferRange block =
                        blocks.in(perNode.in(first, from), local * nodes.size(from) + nodes.placeOf(sender));
                whole.copy(block, blocks.in(second, local * size + sender));
            }
        }
        whole.endPhase(Role.LEADERS, RELAY);
        call.scatter(node, second, out).run(Role.NODE);
    }
}
