import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.ObjectType;
import io.tutti.records.Records;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Times an exchange of particles among all ranks, by turns with Records and as objects through alltoallObjectsAs. */
public final class RecordCost {
    record Particle(int id, double x, double y, double z, double vx, double vy, double vz) {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            compare(mpi.world(), 100_000, 21);
            compare(mpi.world(), 1000, 1001);
            compare(mpi.world(), 10, 10_001);
        }
    }

    private static void compare(Communicator world, int count, int rounds) {
        int ranks = world.size();
        List<Particle> particles = IntStream.range(0, count)
                .mapToObj(i -> new Particle(i, i, -i, i / 2.0, 1, 2, 3))
                .toList();
        double[][] micros = new double[2][2 * rounds];
        for (int round = 0; round < 2 * rounds; round++) {
            for (int way = 0; way < 2; way++) {
                world.barrier();
                long startNs = System.nanoTime();
                if (way == 0) {
                    Records.on(world).exchange(particles, Particle.class, particle -> particle.id % ranks);
                } else {
                    exchangeAsObjects(world, particles);
                }
                micros[way][round] = (System.nanoTime() - startNs) / 1e3;
            }
        }
        // The first half of the rounds warms up.
        double[] medians = Arrays.stream(micros)
                .mapToDouble(each -> Arrays.stream(each).skip(rounds).sorted().toArray()[rounds / 2])
                .toArray();
        if (world.rank() == 0) {
            System.out.printf(
                    "%d records: packed %.1f us, objects %.1f us, %.1f times as fast%n",
                    count, medians[0], medians[1], medians[1] / medians[0]);
        }
    }

    private static List<Particle> exchangeAsObjects(Communicator world, List<Particle> particles) {
        List<List<Particle>> parts = new ArrayList<>();
        for (int rank = 0; rank < world.size(); rank++) {
            parts.add(new ArrayList<>());
        }
        particles.forEach(particle -> parts.get(particle.id % parts.size()).add(particle));
        List<Particle> received = new ArrayList<>();
        world.alltoallObjectsAs(parts, ObjectType.listOf(Particle.class)).forEach(received::addAll);
        return received;
    }
}
