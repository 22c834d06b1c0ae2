package io.tutti.pool;

import io.tutti.Command;
import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Codec;
import io.tutti.buffer.ObjectPolicy;
import java.util.Map;
import java.util.Objects;

/** The program of a worker that a pool has spawned. */
final class SpawnedWorker {
    /** Children inherit the JVM's options, but not what the manifest of {@code java -jar} has opened. */
    static final Command COMMAND =
            Command.of("java", "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED", SpawnedWorker.class.getName());

    private SpawnedWorker() {}

    /** What a rank of the same program would have had by itself. */
    record Inheritance(WorkerSetup setup, int maxBytes, int maxDepth, Map<Class<?>, Codec<?>> codecs) {
        Inheritance(WorkerSetup setup, ObjectPolicy policy) {
            this(setup, policy.maxBytes(), policy.maxDepth(), policy.codecs());
        }

        @SuppressWarnings("unchecked") // a policy files each codec under its own type
        ObjectPolicy addedTo(ObjectPolicy base) {
            ObjectPolicy policy = base.withMaxBytes(maxBytes).withMaxDepth(maxDepth);
            for (Map.Entry<Class<?>, Codec<?>> entry : codecs.entrySet()) {
                policy = policy.withCodec((Class<Object>) entry.getKey(), (Codec<Object>) entry.getValue());
            }
            return policy;
        }
    }

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init();
                Communicator all = mpi.parent().orElseThrow().merge(true);
                Communicator ranks = Protocol.open(all)) {
            Inheritance inheritance =
                    Objects.requireNonNull(ranks.receiveObject(Inheritance.class, Protocol.ROOT, Protocol.CONTROL));
            ranks.setObjectPolicy(inheritance.addedTo(ranks.objectPolicy()));
            new Worker(ranks, inheritance.setup()).run();
        }
    }
}
