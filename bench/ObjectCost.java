import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.ObjectPolicy;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What an object message costs: one rank sends itself the same objects, by turns as objects and with plain Kryo. */
public final class ObjectCost {
    private static final int ELEMENTS = 1000;
    private static final int ROUNDS = 101;
    private static final long ROUND_NS = 2_000_000;
    private static final long WARM_UP_NS = 15_000_000_000L;

    public record Particle(int id, double x, double y, double z) {}

    public static class Order {
        long id;
        double price;
        String customer;
    }

    public static final class SerialOrder extends Order implements Serializable {
        private static final long serialVersionUID = 1;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.defaultWriteObject();
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
        }
    }

    private record Case(String name, Object value, double[] own, double[] plain) {
        Case(String name, Object value) {
            this(name, value, new double[ROUNDS], new double[ROUNDS]);
        }
    }

    private final Communicator self;
    private final Kryo kryo = new Kryo();
    private final Output output = new Output(1 << 20);
    private final byte[] received = new byte[1 << 20];

    private ObjectCost(Communicator self) {
        this.self = self;
        self.setObjectPolicy(ObjectPolicy.DEFAULT.allowClasses(Particle.class, Order.class, SerialOrder.class));
        // As Tutti does, it takes unregistered classes and keeps shared references.
        kryo.setRegistrationRequired(false);
        kryo.setReferences(true);
    }

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Map<String, Integer> counts = new HashMap<>();
            IntStream.range(0, ELEMENTS).forEach(i -> counts.put("word" + i, i));
            new ObjectCost(mpi.self())
                    .compare(List.of(
                            new Case("a record", new Particle(1, 2, 3, 4)),
                            new Case("a plain object", filled(new Order(), 1)),
                            new Case("1,000 records", listOf(i -> new Particle(i, i, i, i))),
                            new Case("1,000 plain objects", listOf(i -> filled(new Order(), i))),
                            new Case("1,000 with writeObject", listOf(i -> filled(new SerialOrder(), i))),
                            new Case("a map of 1,000 strings", counts),
                            new Case("10,000 doubles", new double[10 * ELEMENTS])));
        }
    }

    private static Order filled(Order order, int id) {
        order.id = id;
        order.price = id / 4.0;
        order.customer = "customer" + id;
        return order;
    }

    private static List<Object> listOf(IntFunction<Object> element) {
        return new ArrayList<>(IntStream.range(0, ELEMENTS).mapToObj(element).toList());
    }

    private void asObject(Object value) {
        self.sendObject(value, 0, 0);
        self.receiveObject(value.getClass(), 0, 0);
    }

    private void withKryo(Object value) {
        output.reset();
        kryo.writeClassAndObject(output, value);
        self.send(Buffer.of(output.getBuffer(), 0, output.position()), 0, 0);
        int length = (int) self.receive(Buffer.of(received), 0, 0).bytes();
        kryo.readClassAndObject(new Input(received, 0, length));
    }

    /** All cases take turns from the start, since each new class makes the JIT compile the shared code again. */
    private void compare(List<Case> cases) {
        for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NS; ) {
            measure(cases, 0);
        }
        for (int round = 0; round < ROUNDS; round++) {
            measure(cases, round);
        }
        for (Case each : cases) {
            Arrays.sort(each.own);
            Arrays.sort(each.plain);
            System.out.printf(
                    Locale.ROOT,
                    "%-24s %7.2f us a message, plain Kryo %7.2f%n",
                    each.name,
                    each.own[ROUNDS / 2],
                    each.plain[ROUNDS / 2]);
        }
    }

    private void measure(List<Case> cases, int round) {
        for (Case each : cases) {
            each.own[round] = microsPerMessage(() -> asObject(each.value));
            each.plain[round] = microsPerMessage(() -> withKryo(each.value));
        }
    }

    private static double microsPerMessage(Runnable message) {
        long start = System.nanoTime();
        long elapsed;
        int messages = 0;
        do {
            for (int i = 0; i < 10; i++, messages++) {
                message.run();
            }
            elapsed = System.nanoTime() - start;
        } while (elapsed < ROUND_NS);
        return elapsed / 1000.0 / messages;
    }
}
