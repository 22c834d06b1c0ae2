package mpi;

import io.tutti.Blocks;
import io.tutti.Gathered;
import io.tutti.buffer.Buffer;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Describes one collective that moves objects. They are serialised here, before anything is sent. */
final class ObjectMovements {
    private static final io.tutti.buffer.Datatype<byte[]> BYTES = io.tutti.buffer.Datatype.BYTE;
    private static final Items NONE = new Items(null, 0, MPI.OBJECT);

    private final CommHandle ranks;
    private final Outgoing outgoing;

    ObjectMovements(CommHandle ranks) {
        this.ranks = ranks;
        outgoing = new Outgoing(ranks);
    }

    Collective broadcast(Items data, int root) {
        boolean isRoot = ranks.isRoot(root);
        Slots slots = ranks.slots(root == MPI.PROC_NULL ? NONE : data);
        byte[] own = isRoot ? outgoing.encode(slots) : new byte[0];
        return outgoing.then(comm -> {
            int[] length = {own.length};
            comm.broadcast(Buffer.of(length), root);
            byte[] bytes = isRoot ? own : new byte[length[0]];
            comm.broadcast(Buffer.of(bytes), root);
            if (!isRoot) {
                slots.decode(bytes);
            }
        });
    }

    Collective gather(@Nullable Items send, IntFunction<Items> recv, int root) {
        Buffer<byte[]> own = encode(ranks.hasBlock(root) ? own(send, recv) : NONE);
        List<Slots> all = slots(recv, ranks.isRoot(root) ? ranks.peers : 0);
        return outgoing.then(comm -> deliver(comm.gatherVarying(own, root), all));
    }

    Collective scatter(IntFunction<Items> send, @Nullable Items recv, int root) {
        Blocks all = ranks.isRoot(root) ? encode(send, ranks.peers) : null;
        Slots own = ranks.slots(ranks.hasBlock(root) ? own(recv, send) : NONE);
        return outgoing.then(comm -> own.decode(comm.scatterVarying(all, BYTES, root)));
    }

    Collective allgather(@Nullable Items send, IntFunction<Items> recv) {
        Buffer<byte[]> own = encode(own(send, recv));
        List<Slots> all = slots(recv, ranks.peers);
        return outgoing.then(comm -> deliver(comm.allgatherVarying(own), all));
    }

    Collective alltoall(IntFunction<Items> send, IntFunction<Items> recv) {
        Blocks out = encode(send, ranks.peers);
        List<Slots> in = slots(recv, ranks.peers);
        return outgoing.then(comm -> deliver(comm.alltoallVarying(out, BYTES), in));
    }

    Collective neighborAllgather(Items send, IntFunction<Items> recv) {
        Buffer<byte[]> own = encode(send);
        List<Slots> all = slots(recv, ranks.inDegree());
        return outgoing.then(comm -> deliver(comm.neighborAllgatherVarying(own), all));
    }

    Collective neighborAlltoall(IntFunction<Items> send, IntFunction<Items> recv) {
        Blocks out = encode(send, ranks.outDegree());
        List<Slots> in = slots(recv, ranks.inDegree());
        return outgoing.then(comm -> deliver(comm.neighborAlltoallVarying(out, BYTES), in));
    }

    private Items own(@Nullable Items given, IntFunction<Items> all) {
        return given != null ? given : all.apply(ranks.slotInPlace());
    }

    private List<Slots> slots(IntFunction<Items> all, int blocks) {
        return IntStream.range(0, blocks).mapToObj(all).map(ranks::slots).toList();
    }

    private Buffer<byte[]> encode(Items items) {
        return Buffer.of(outgoing.encode(ranks.slots(items)));
    }

    private Blocks encode(IntFunction<Items> all, int blocks) {
        return Blocks.of(
                IntStream.range(0, blocks).mapToObj(all).map(this::encode).toList());
    }

    private static void deliver(Gathered<byte[]> blocks, List<Slots> all) {
        for (int i = 0; i < all.size(); i++) {
            all.get(i).decode(blocks.block(i));
        }
    }
}
