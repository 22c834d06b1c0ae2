package mpi;

import io.tutti.Gathered;
import io.tutti.buffer.Buffer;
import java.lang.reflect.Array;

/** Combines copies of the ranks' objects in rank order, in arrays of the class that the program sends from. */
final class ObjectReduction {
    private final CommHandle ranks;
    private final Op op;
    private final Datatype type;
    private final int count;
    private final Outgoing outgoing;
    private final Buffer<byte[]> input;

    /** Where the items lie in an array that the function gets. */
    private final Slots operand;

    /** In the root's group of an intercommunicator no rank contributes. */
    ObjectReduction(CommHandle ranks, Items send, boolean contributes, Op op) {
        this.ranks = ranks;
        this.op = Op.onObjects(op);
        type = send.type();
        outgoing = new Outgoing(ranks);
        input = Buffer.of(outgoing.encode(ranks.slots(contributes ? send : send.range(0, 0))));
        count = Math.toIntExact(send.count());
        io.tutti.buffer.Datatype<?> layout = Datatype.layoutOf(type);
        long start = Math.max(0, -layout.trueLowerBound());
        long end = start + Op.spanBytes(Math.max(0, count), layout);
        Class<?> element =
                send.buf() instanceof Object[] array ? array.getClass().getComponentType() : Object.class;
        Object scratch = Array.newInstance(element, Math.toIntExact(end >> type.base.shift));
        operand = ranks.slots(new Items(scratch, start >> type.base.shift, count, type));
    }

    Collective toRoot(Items recv, int root) {
        Slots result = ranks.slots(ranks.isRoot(root) ? recv : recv.range(0, 0));
        return outgoing.then(comm -> {
            Gathered<byte[]> all = comm.gatherVarying(input, root);
            deliver(all, all.size(), 0, result);
        });
    }

    /** Delivers the outcome for the first so many ranks, from one of its items on. */
    Collective toAll(int ranksIncluded, long firstItem, Items recv) {
        Slots result = ranks.slots(recv);
        return outgoing.then(comm -> deliver(comm.allgatherVarying(input), ranksIncluded, firstItem, result));
    }

    private void deliver(Gathered<byte[]> all, int ranksIncluded, long firstItem, Slots result) {
        if (result.size() == 0) {
            return;
        }
        Slots outcome = operand.holding(all.block(0));
        for (int i = 1; i < ranksIncluded; i++) {
            Slots next = operand.holding(all.block(i));
            op.applyToArrays(outcome.array(), next.array(), count, type);
            outcome = next;
        }
        int first = Math.toIntExact(firstItem * operand.size() / count);
        result.set(outcome.get().subList(first, first + result.size()));
    }
}
