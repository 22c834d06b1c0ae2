package io.tutti;

import static io.tutti.PointToPoint.ANY_SOURCE;
import static io.tutti.PointToPoint.ANY_TAG;
import static io.tutti.PointToPoint.PROC_NULL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.MpiException;
import io.tutti.op.IntOp;
import io.tutti.op.LongOp;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Makes every kind of call, on three ranks of two nodes. Each part is a region of its own. */
@SuppressWarnings("try")
final class TracedProgram {
    static final String ODD_NAME = "größe <b>\"x\"</b>";

    private final Mpi mpi;
    private final Communicator world;
    private final int rank;
    private final int next;
    private final int previous;

    private TracedProgram(Mpi mpi) {
        this.mpi = mpi;
        world = mpi.world();
        rank = world.rank();
        next = (rank + 1) % 3;
        previous = (rank + 2) % 3;
    }

    /** Leaves the trace in {@code directory}. */
    static void run(Path directory) {
        try (Ranks ranks = new Ranks(Map.of("TUTTI_TRACE", directory.toString()), 0, 0, 1)) {
            ranks.run(mpi -> {
                TracedProgram program = new TracedProgram(mpi);
                program.part("blocking", program::blocking);
                program.part("requests", program::requests);
                program.part("stage", program::stage);
                program.part("persistent", program::persistent);
                program.part("collectives", program::collectives);
                program.part("composites", program::composites);
                program.part("communicators", program::communicators);
                program.part("epochs", program::epochs);
                program.part("atomics", program::atomics);
                program.part("memory", program::memory);
                program.part("files", () -> program.files(directory.resolve("data")));
                program.part("own", program::own);
                CompletableFuture.runAsync(program::ring, task -> new Thread(task, "worker").start())
                        .join();
            });
        }
    }

    private void part(String name, Runnable body) {
        try (Tracing.Region part = mpi.tracing().enter(name)) {
            body.run();
        }
    }

    private static Buffer<int[]> ints(int count) {
        return Buffer.of(new int[count]);
    }

    private static Buffer<long[]> longs(int count) {
        return Buffer.of(new long[count]);
    }

    private void ring() {
        world.sendReceive(ints(1), next, 99, ints(1), previous, 99);
    }

    private void blocking() {
        if (rank == 0) {
            world.send(ints(75), 2, 7);
            world.send(ints(2), 2, 8, SendMode.SYNCHRONOUS);
            world.send(ints(3), 2, 9, SendMode.BUFFERED);
            world.send(ints(4), 2, 10);
        } else if (rank == 2) {
            world.receive(ints(100), ANY_SOURCE, 7);
            world.receive(ints(2), 0, ANY_TAG);
            world.probe(0, 9);
            world.receive(ints(3), 0, 9);
            world.claim(0, 10).receive(ints(4));
        }
        world.send(ints(1), PROC_NULL, 0);
        assertThatThrownBy(() -> world.send(ints(1), 3, 0)).isInstanceOf(MpiException.class);
        world.sendReceiveReplace(ints(5), next, 11, previous, 11);
        world.sendObject("text", next, 12);
        world.receiveObject(String.class, previous, 12);
    }

    private void requests() {
        NonBlocking calls = world.nonBlocking();
        Request unmatched = calls.receive(ints(1), previous, 20);
        unmatched.test();
        unmatched.cancel();
        unmatched.await();
        Request receive = calls.receive(ints(8), previous, 21);
        Request.awaitAll(receive, calls.send(ints(6), next, 21));
        receive.await();
        Request.awaitAny(calls.sendReceive(ints(1), next, 22, ints(1), previous, 22));
        calls.reduce(ints(2), ints(2), IntOp.SUM, 1).await();
    }

    private void stage() {
        world.nonBlocking()
                .sendReceive(ints(1), next, 23, ints(1), previous, 23)
                .stage()
                .toCompletableFuture()
                .join();
    }

    private void persistent() {
        PersistentRequest send = world.persistent().send(ints(1), next, 30);
        PersistentRequest receive = world.persistent().receive(ints(1), previous, 30);
        for (int round = 0; round < 2; round++) {
            PersistentRequest.startAll(send, receive);
            Request.awaitAll(send, receive);
        }
        PersistentRequest barrier = world.persistent().barrier();
        barrier.start();
        barrier.await();
        PartitionedSend parts = world.persistent().sendPartitioned(ints(4), 2, next, 31);
        PartitionedReceive whole = world.persistent().receivePartitioned(ints(4), 1, previous, 31);
        PersistentRequest.startAll(parts, whole);
        parts.markReady(0, 1);
        Request.awaitAll(parts, whole);
    }

    private void collectives() {
        long[] rising = {1, 2, 3};
        long[] own = {rank + 1, rank + 1, rank + 1};
        world.barrier();
        world.broadcast(ints(2), 1);
        world.gather(ints(1), ints(3), 2);
        world.gatherv(ints(rank + 1), Blocks.of(ints(6), rising), 1);
        world.scatter(ints(3), ints(1), 0);
        world.scatterv(Blocks.of(ints(6), rising), ints(rank + 1), 1);
        world.allgather(ints(1), ints(3));
        world.allgatherv(ints(rank + 1), Blocks.of(ints(6), rising));
        world.alltoall(ints(3), ints(3));
        world.alltoallv(Blocks.of(ints(6), rising), Blocks.of(ints(3 * (rank + 1)), own));
        world.alltoallw(Blocks.of(ints(6), rising), Blocks.of(ints(3 * (rank + 1)), own));
        world.allreduce(rank, IntOp.SUM);
        world.reduce(ints(2), ints(2), IntOp.SUM, 1);
        world.reduceScatter(ints(6), ints(rank + 1), rising, IntOp.SUM);
        world.scan(rank, IntOp.SUM);
        world.exscan(rank, IntOp.SUM);
        world.reduceScatterBlock(ints(3), ints(1), IntOp.SUM);
    }

    private void composites() {
        world.gatherVarying(ints(rank + 1), 1);
        world.broadcastObject("text", String.class, 2);
    }

    private void communicators() {
        try (Communicator side = world.split(rank == 0 ? 0 : 1, -rank);
                Intercommunicator both = side.intercommunicator(0, world, rank == 0 ? 2 : 0, 40)) {
            both.setName("bridge");
            both.broadcast(ints(1), rank == 0 ? 1 : rank == 1 ? Communicator.ROOT : PROC_NULL);
            if (rank == 0) {
                both.send(ints(1), 0, 41);
            } else if (rank == 2) {
                both.receive(ints(1), 0, 41);
            }
        }
        try (Session session = mpi.session();
                Communicator all = session.communicator(session.group(Session.WORLD), "all");
                GraphCommunicator ring = all.distributedGraph(List.of(new Edge(rank, next, 1)))) {
            ring.neighborAllgather(ints(1), ints(1));
        }
    }

    private void epochs() {
        try (Window<long[]> window = world.windows().create(longs(8))) {
            window.setName("halo");
            try (Epoch fenced = window.fenced()) {
                window.put(longs(2), next, 0);
                window.get(longs(3), previous, 4);
            }
            try (Epoch exposed = window.post(world.group().include(previous));
                    Epoch accessed = window.start(world.group().include(next))) {
                window.accumulate(longs(1), next, 0, LongOp.SUM);
            }
            world.barrier();
            try (Epoch locked = window.lockExclusive(next)) {
                world.barrier();
                assertThat(window.tryLockShared(previous)).isEmpty();
                world.barrier();
                window.put(longs(1), next, 0);
                window.flushLocal(next);
                window.flush(next);
                window.nonBlocking().get(longs(1), next, 0).await();
            }
            window.lockShared(next).close();
        }
    }

    private void atomics() {
        try (Window<long[]> window = world.windows().allocate(Datatype.LONG, 8);
                Epoch all = window.lockAll()) {
            LongAtomics longs = window.longs();
            longs.testAndSet(next, 0);
            longs.compareAndSwap(next, 0, 1, 2);
            longs.exchange(next, 0, 3);
            longs.add(next, 0, 4);
            longs.increment(next, 0);
            longs.max(next, 0, 5);
            window.putAndSignal(longs(1), next, 1, 2, WindowOperations.Signal.ADD, 1);
            window.awaitSignal(previous, 2, value -> value == 1);
            window.sync();
        }
    }

    private void memory() {
        Window<long[]> window = world.windows().createDynamic();
        window.detach(window.attach(longs(1)));
        window.free();
        window.close();
    }

    private void files(Path path) {
        try (ParallelFile file = world.files()
                .open(path, FileMode.CREATE, FileMode.EXCLUSIVE, FileMode.READ_WRITE, FileMode.UNIQUE_OPEN)) {
            file.writeAtAll(rank * 8L, longs(1));
            file.sync();
            file.seek(-8, ParallelFile.Whence.END);
            file.seek(-1, ParallelFile.Whence.CURRENT);
            file.nonBlocking().read(longs(2)).await();
            file.seekShared(4, ParallelFile.Whence.START);
            file.begin().writeOrdered(ints(1)).end();
        }
        world.files()
                .open(path, FileMode.WRITE_ONLY, FileMode.SEQUENTIAL, FileMode.APPEND)
                .close();
        world.files().open(path, FileMode.READ_ONLY).close();
        if (rank == 1) {
            world.files().delete(path);
        }
        world.files()
                .open(path.resolveSibling("scratch"), FileMode.CREATE, FileMode.WRITE_ONLY, FileMode.DELETE_ON_CLOSE)
                .close();
    }

    private void own() {
        Tracing tracing = mpi.tracing();
        tracing.metric("cells", "").record(-5);
        tracing.metric("residual", "K").record(0.5);
        Tracing.Region outer = tracing.enter(ODD_NAME);
        tracing.enter("forgotten");
        tracing.pause();
        outer.close();
        outer.close();
        Tracing.Region unseen = tracing.enter("unseen");
        tracing.metric("cells", "").record(6);
        Request request = world.nonBlocking().barrier();
        ring();
        tracing.resume();
        request.await();
        unseen.close();
    }
}
