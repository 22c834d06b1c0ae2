package mpi;

import io.tutti.Blocks;
import io.tutti.buffer.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Describes the collectives that move data, for both dialects. A rank's own block is null in a call in place.
 * Arguments that a rank does not use are not looked at, and one array may be on both sides.
 */
final class Movements {
    private final CommHandle ranks;

    Movements(CommHandle ranks) {
        this.ranks = ranks;
    }

    Collective broadcast(Items data, int root) {
        if (data.areObjects()) {
            return new ObjectMovements(ranks).broadcast(data, root);
        }
        Buffer<?> view = root == MPI.PROC_NULL ? null : data.view();
        return Collective.of(comm -> comm.broadcast(view, root), calls -> calls.broadcast(view, root));
    }

    Collective gather(@Nullable Items send, Items recv, int root) {
        if (areObjects(send, recv.type(), root)) {
            return new ObjectMovements(ranks).gather(send, recv::block, root);
        }
        Buffer<?> all = ranks.isRoot(root) ? recv.view(ranks.peers) : null;
        Buffer<?> own = send == null ? all : ranks.hasBlock(root) ? apart(send, all == null ? null : recv.buf()) : null;
        return Collective.of(comm -> comm.gather(own, all, root), calls -> calls.gather(own, all, root));
    }

    Collective gatherv(@Nullable Items send, Parts recv, int root) {
        if (areObjects(send, recv.type(), root)) {
            return new ObjectMovements(ranks).gather(send, recv::block, root);
        }
        if (send == null) {
            Blocks all = recv.view(ranks.peers);
            Buffer<?> own = all.get(ranks.slotInPlace());
            return gatherv(own, all, root);
        }
        Blocks all = ranks.isRoot(root) ? recv.view(ranks.peers) : null;
        return gatherv(ranks.hasBlock(root) ? apart(send, all == null ? null : recv.buf()) : null, all, root);
    }

    private static Collective gatherv(@Nullable Buffer<?> own, @Nullable Blocks all, int root) {
        return Collective.of(comm -> comm.gatherv(own, all, root), calls -> calls.gatherv(own, all, root));
    }

    Collective scatter(Items send, @Nullable Items recv, int root) {
        if (areObjects(recv, send.type(), root)) {
            return new ObjectMovements(ranks).scatter(send::block, recv, root);
        }
        Buffer<?> all =
                ranks.isRoot(root) ? (recv == null ? send : send.apartFrom(recv.buf())).view(ranks.peers) : null;
        Buffer<?> own = recv == null ? all : ranks.hasBlock(root) ? recv.view() : null;
        return Collective.of(comm -> comm.scatter(all, own, root), calls -> calls.scatter(all, own, root));
    }

    Collective scatterv(Parts send, @Nullable Items recv, int root) {
        if (areObjects(recv, send.type(), root)) {
            return new ObjectMovements(ranks).scatter(send::block, recv, root);
        }
        if (recv == null) {
            Blocks all = send.view(ranks.peers);
            return scatterv(all, all.get(ranks.slotInPlace()), root);
        }
        Blocks all = ranks.isRoot(root) ? send.apartFrom(recv.buf()).view(ranks.peers) : null;
        return scatterv(all, ranks.hasBlock(root) ? recv.view() : null, root);
    }

    private static Collective scatterv(@Nullable Blocks all, @Nullable Buffer<?> own, int root) {
        return Collective.of(comm -> comm.scatterv(all, own, root), calls -> calls.scatterv(all, own, root));
    }

    Collective allgather(@Nullable Items send, Items recv) {
        if (recv.areObjects()) {
            return new ObjectMovements(ranks).allgather(send, recv::block);
        }
        if (send == null) {
            ranks.slotInPlace();
        }
        Buffer<?> all = recv.view(ranks.peers);
        Buffer<?> own = send == null ? all : apart(send, recv.buf());
        return Collective.of(comm -> comm.allgather(own, all), calls -> calls.allgather(own, all));
    }

    Collective allgatherv(@Nullable Items send, Parts recv) {
        if (recv.areObjects()) {
            return new ObjectMovements(ranks).allgather(send, recv::block);
        }
        Blocks all = recv.view(ranks.peers);
        Buffer<?> own = send == null ? all.get(ranks.slotInPlace()) : apart(send, recv.buf());
        return Collective.of(comm -> comm.allgatherv(own, all), calls -> calls.allgatherv(own, all));
    }

    Collective alltoall(Items send, Items recv) {
        if (send.areObjects()) {
            return new ObjectMovements(ranks).alltoall(send::block, recv::block);
        }
        Buffer<?> out = send.apartFrom(recv.buf()).view(ranks.peers);
        Buffer<?> in = recv.view(ranks.peers);
        return Collective.of(comm -> comm.alltoall(out, in), calls -> calls.alltoall(out, in));
    }

    Collective alltoallv(Parts send, Parts recv) {
        if (send.areObjects()) {
            return new ObjectMovements(ranks).alltoall(send::block, recv::block);
        }
        Blocks out = send.apartFrom(recv.buf()).view(ranks.peers);
        Blocks in = recv.view(ranks.peers);
        return Collective.of(comm -> comm.alltoallv(out, in), calls -> calls.alltoallv(out, in));
    }

    static Collective alltoallw(Blocks out, Blocks in) {
        return Collective.of(comm -> comm.alltoallw(out, in), calls -> calls.alltoallw(out, in));
    }

    Collective neighborAllgather(Items send, Items recv) {
        if (send.areObjects()) {
            return new ObjectMovements(ranks).neighborAllgather(send, recv::block);
        }
        Buffer<?> own = apart(send, recv.buf());
        Buffer<?> all = recv.view(ranks.inDegree());
        return Collective.of(comm -> comm.neighborAllgather(own, all), calls -> calls.neighborAllgather(own, all));
    }

    Collective neighborAllgatherv(Items send, Parts recv) {
        if (send.areObjects()) {
            return new ObjectMovements(ranks).neighborAllgather(send, recv::block);
        }
        Buffer<?> own = apart(send, recv.buf());
        Blocks all = recv.view(ranks.inDegree());
        return Collective.of(comm -> comm.neighborAllgatherv(own, all), calls -> calls.neighborAllgatherv(own, all));
    }

    Collective neighborAlltoall(Items send, Items recv) {
        if (send.areObjects()) {
            return new ObjectMovements(ranks).neighborAlltoall(send::block, recv::block);
        }
        Buffer<?> out = send.apartFrom(recv.buf()).view(ranks.outDegree());
        Buffer<?> in = recv.view(ranks.inDegree());
        return Collective.of(comm -> comm.neighborAlltoall(out, in), calls -> calls.neighborAlltoall(out, in));
    }

    Collective neighborAlltoallv(Parts send, Parts recv) {
        if (send.areObjects()) {
            return new ObjectMovements(ranks).neighborAlltoall(send::block, recv::block);
        }
        Blocks out = send.apartFrom(recv.buf()).view(ranks.outDegree());
        Blocks in = recv.view(ranks.inDegree());
        return Collective.of(comm -> comm.neighborAlltoallv(out, in), calls -> calls.neighborAlltoallv(out, in));
    }

    /** Goes by the type that this rank is bound to give. */
    private boolean areObjects(@Nullable Items own, Datatype rootType, int root) {
        return (own == null || ranks.isRoot(root)) ? Datatype.isObject(rootType) : own.areObjects();
    }

    private static Buffer<?> apart(Items send, @Nullable Object recvbuf) {
        return send.areIn(recvbuf) ? Views.snapshot(send.view()) : send.view();
    }
}
