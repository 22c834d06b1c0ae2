package io.tutti.system.host;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.Window;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.op.IntOp;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Exchanger;

/** An application that runs a job of two on each link. It needs nothing but Tutti. */
public final class EveryLink {
    public static final List<String> OUTPUT = List.of("ring: 3", "ipc: 3", "udp: 3");

    private record Share(int value) {}

    private EveryLink() {}

    public static void main(String[] args) {
        // If Tutti cannot run here, this says why, once.
        Mpi.init().close();
        for (String link : List.of("ring", "ipc", "udp")) {
            Exchanger<String> engine = new Exchanger<>();
            CompletableFuture<Integer> other = CompletableFuture.supplyAsync(() -> rank(1, link, engine));
            int sum = rank(0, link, engine);
            System.out.println(link + ": " + Math.min(sum, other.join()));
        }
    }

    private static int rank(int rank, String link, Exchanger<String> engine) {
        try (Mpi mpi = Mpi.joining(rank, 2).withSetting("transport", link).join(text ->
                new String[] {text, engine.exchange(text)})) {
            return work(mpi.world());
        }
    }

    /** Uses objects, a window and a long collective, and returns 3 on two ranks. */
    static int work(Communicator world) {
        int other = 1 - world.rank();
        world.sendObject(new Share(other + 1), other, 0);
        int[] values = new int[100_000];
        Arrays.fill(values, world.receiveObject(Share.class, other, 0).value());
        try (Window<long[]> window = world.windows().allocate(Datatype.LONG, 16)) {
            window.fence();
        }
        int[] sums = new int[values.length];
        world.allreduce(Buffer.of(values), Buffer.of(sums), IntOp.of(Integer::sum));
        return sums[sums.length - 1];
    }
}
