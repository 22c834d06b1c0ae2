package io.tutti.internal.data;

import static io.tutti.internal.data.Copies.copy;
import static io.tutti.internal.data.Copies.decode;
import static io.tutti.internal.data.Copies.encode;
import static io.tutti.internal.data.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.SimpleTimeZone;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ObjectCodecTest {
    enum Color {
        RED,
        GREEN {}
    }

    public record Point(int x, String label) {}

    record Drawing(List<Point> points, Map<Color, double[]> weights, Optional<Object> note) {}

    static final class Node {
        final int id;
        Object next;

        Node(int id, Object next) {
            this.id = id;
            this.next = next;
        }
    }

    static final class Tagged extends ArrayList<String> {
        String tag;
    }

    static final class Range extends AbstractList<Integer> {
        final int size;

        Range(int size) {
            this.size = size;
        }

        @Override
        public Integer get(int index) {
            return index;
        }

        @Override
        public int size() {
            return size;
        }
    }

    private static List<Object> jdkValues() {
        TreeMap<String, Integer> reversed = new TreeMap<>(Comparator.reverseOrder());
        reversed.putAll(Map.of("a", 1, "b", 2));
        Properties properties = new Properties();
        properties.setProperty("key", "value");
        return List.of(
                properties,
                1,
                'c',
                2.5,
                "",
                "grüße 🎻",
                new BigInteger("123456789012345678901234567890"),
                new BigDecimal("1.50"),
                new UUID(1, 2),
                MathContext.DECIMAL32,
                Path.of("/data", "file"),
                new File("relative"),
                ByteBuffer.wrap(new byte[] {1, 2, 3}, 1, 1),
                InetAddress.getLoopbackAddress(),
                InetSocketAddress.createUnresolved("localhost", 80),
                Locale.forLanguageTag("sr-Latn-RS-u-nu-latn"),
                Timestamp.valueOf("2020-01-02 03:04:05.123456789"),
                ZonedDateTime.parse("2020-10-25T02:30+01:00[Europe/Paris]").withLaterOffsetAtOverlap(),
                new GregorianCalendar(new SimpleTimeZone(1234, "own")),
                StandardCharsets.UTF_16,
                new Class<?>[] {int.class, Integer.class, void.class, String[].class, Enum.class},
                URI.create("file:/x"),
                Duration.ofMillis(5),
                ZonedDateTime.parse("2020-01-02T03:04:05+01:00[Europe/Paris]"),
                BitSet.valueOf(new long[] {5}),
                List.of(),
                List.of(1, "x", 3L),
                Set.of(1),
                Map.of("k", List.of(1)),
                Map.entry(1, 2),
                Arrays.asList(1, null),
                Stream.of(1, null).toList(),
                Collections.nCopies(50, null),
                Collections.synchronizedList(new ArrayList<>(List.of(1))),
                new HashMap<>(Map.of(1, 2)).keySet(),
                new ConcurrentHashMap<>(Map.of(1, 2)),
                reversed,
                Collections.unmodifiableSortedMap(reversed),
                EnumSet.of(DayOfWeek.MONDAY),
                new EnumMap<>(Map.of(DayOfWeek.FRIDAY, 1)),
                new EnumMap<>(DayOfWeek.class),
                new int[][] {{1}, null, {}},
                new Object[][] {new String[] {"a"}},
                new boolean[] {true},
                new long[] {-1});
    }

    @Test
    void theJdksValuesAndCollectionsRoundTrip() {
        for (Object value : jdkValues()) {
            assertThat(copy(value, Object.class)).isEqualTo(value);
        }
        assertThat(copy(null, String.class)).isNull();
        assertThat(copy(7, int.class)).isEqualTo(7);
        assertThatThrownBy(() -> copy(List.of(1), List.class).clear())
                .isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void theProgramsOwnClassesRoundTrip() {
        Drawing drawing = new Drawing(
                List.of(new Point(1, null)), Map.of(Color.GREEN, new double[] {0.5}), Optional.of(Color.RED));
        assertThat(copy(drawing, Drawing.class)).usingRecursiveComparison().isEqualTo(drawing);
        Tagged tagged = new Tagged();
        tagged.tag = "kept";
        tagged.add("element");
        assertThat(copy(tagged, Tagged.class).tag).isEqualTo("kept");
        assertThat(copy(tagged, Tagged.class)).containsExactly("element");
        assertThat(copy(new Range(2), Range.class)).containsExactly(0, 1);
    }

    @Test
    void cyclesSurviveOrAreRefused() {
        Node node = new Node(1, null);
        node.next = List.of(node);
        List<?> list = copy(node, Node.class).next instanceof List<?> next ? next : List.of();
        assertThat(((Node) list.get(0)).next).isSameAs(list);
        Drawing drawing = new Drawing(null, null, Optional.of(node));
        node.next = drawing;
        assertFails(ErrorClass.TYPE, "cycle", () -> copy(drawing, Drawing.class));
    }

    @Test
    void aClassComesFromTheLoaderOfTheExpectedType() throws Exception {
        URL classes = Point.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, ClassLoader.getPlatformClassLoader())) {
            Class<?> foreign = loader.loadClass(Point.class.getName());
            Object point = foreign.getConstructors()[0].newInstance(1, "far");
            assertThat(copy(point, Point.class)).isEqualTo(new Point(1, "far"));
            assertThat(copy(point, foreign)).isEqualTo(point);
            ObjectPolicy policy = ObjectPolicy.DEFAULT.withClassLoader(loader).allowClasses(foreign);
            assertThat(decode(encode(List.of(point)), List.class, policy)).isEqualTo(List.of(point));
        }
    }

    @Test
    void theAllowListHoldsForEachMessage() {
        byte[] bytes = encode(List.of(new Point(1, "")));
        assertThat(decode(bytes, List.class, ObjectPolicy.DEFAULT.allowPackages("io.tutti")))
                .hasSize(1);
        assertFails(
                ErrorClass.TYPE,
                "Point is not on the allow-list",
                () -> decode(bytes, List.class, ObjectPolicy.DEFAULT));
        assertFails(
                ErrorClass.TYPE,
                "Point is not on",
                () -> decode(bytes, List.class, ObjectPolicy.DEFAULT.allowPackages("io.tut")));
        assertFails(ErrorClass.TYPE, "java.lang.Thread is not on", () -> copy(new Thread[0], Object.class));
        assertFails(ErrorClass.TYPE, "holds java.lang.String", () -> copy("text", Point.class));
        assertFails(ErrorClass.TYPE, "lambda", () -> encode((Runnable) () -> {}));
    }

    @Test
    void limitsAreNamed() {
        ObjectPolicy small = ObjectPolicy.DEFAULT.withMaxBytes(100);
        assertFails(
                ErrorClass.VALUE_TOO_LARGE,
                "size limit of 100",
                () -> Copies.CODEC.encodeWithinLimits(new int[99], small));
        assertFails(
                ErrorClass.VALUE_TOO_LARGE, "size limit of 100", () -> decode(encode(new int[99]), int[].class, small));
        assertThat(copy(chain(490), Node.class).id).isEqualTo(489);
        assertFails(ErrorClass.VALUE_TOO_LARGE, "depth limit of 500", () -> copy(chain(510), Node.class));
        assertFails(ErrorClass.VALUE_TOO_LARGE, "stack", () -> encode(chain(500_000)));
    }

    record Copying(List<Object> items) {
        Copying {
            items = new ArrayList<>(items);
        }
    }

    record Keeping(List<Object> items) {}

    @Test
    void aRecordOnACycleIsWholeOrRefused() {
        ObjectPolicy policy = ObjectPolicy.DEFAULT.allowPackages("io.tutti");
        Copying copying = new Copying(List.of("first"));
        copying.items.add(copying);
        assertFails(ErrorClass.TYPE, "before it is complete", () -> decode(encode(copying.items), List.class, policy));

        Keeping keeping = new Keeping(new ArrayList<>(List.of("first")));
        keeping.items.add(keeping);
        List<?> cycle = decode(encode(keeping.items), List.class, policy);
        assertThat(((Keeping) cycle.get(1)).items == cycle).isTrue();

        Copying shared = new Copying(List.of("first"));
        assertThat(decode(encode(List.of(shared.items, shared)), List.class, policy))
                .isEqualTo(List.of(shared.items, shared));
    }

    record Link(List<Link> rest) {}

    @Test
    void aLongChainIsRefusedUntilThePolicyAdmitsIt() {
        byte[] nodes = encode(chain(1000));
        assertFails(ErrorClass.VALUE_TOO_LARGE, "withMaxDepth", () -> decode(nodes, Node.class, ObjectPolicy.DEFAULT));
        assertThat(decode(nodes, Node.class, ObjectPolicy.DEFAULT.withMaxDepth(1001)).id)
                .isEqualTo(999);

        Link head = Stream.iterate(new Link(null), link -> new Link(List.of(link)))
                .skip(499)
                .findFirst()
                .orElseThrow();
        byte[] links = encode(head);
        assertFails(
                ErrorClass.VALUE_TOO_LARGE,
                "depth limit of 500",
                () -> decode(links, Link.class, ObjectPolicy.DEFAULT));
        Link copy = decode(links, Link.class, ObjectPolicy.DEFAULT.withMaxDepth(1001));
        assertThat(Stream.iterate(copy, link -> link.rest != null, link -> link.rest.get(0))
                        .count())
                .isEqualTo(499);
    }

    @Test
    void aBlockingQueueKeepsItsBound() {
        Object copy = copy(new ArrayBlockingQueue<>(2, false, List.of(1, 2)), BlockingQueue.class);
        assertThat((BlockingQueue<?>) copy).map(Object::toString).containsExactly("1", "2");
        assertThat(((BlockingQueue<?>) copy).remainingCapacity()).isZero();
    }

    private static Node chain(int length) {
        Node head = null;
        for (int i = 0; i < length; i++) {
            head = new Node(i, head);
        }
        return head;
    }

    @Test
    void aHugeLengthAtAnyPositionAllocatesLittle() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (Object value : jdkValues()) {
            byte[] good = encode(value);
            // The class name leads, and one position in it stands for all.
            for (int at = 0;
                    at < good.length;
                    at += at > 2 && at < value.getClass().getName().length() - 6 ? 6 : 1) {
                byte[] bad = ByteBuffer.allocate(good.length + 5)
                        .put(good, 0, at)
                        .put(new byte[] {-1, -1, -1, -1, 1})
                        .put(good, at, good.length - at)
                        .array();
                long before = threads.getCurrentThreadAllocatedBytes();
                try {
                    decode(bad, Object.class, ObjectPolicy.DEFAULT);
                } catch (MpiException refused) {
                    assertThat(refused.errorClass()).isSameAs(ErrorClass.TYPE);
                }
                assertThat(threads.getCurrentThreadAllocatedBytes() - before)
                        .as("%s at %d", value, at)
                        .isLessThan(32 << 20);
            }
        }
    }

    @Test
    void threadsShareOneCodec() {
        assertThat(IntStream.range(0, 2000)
                        .parallel()
                        .allMatch(i -> copy(new Point(i, "p" + i), Point.class).equals(new Point(i, "p" + i))))
                .isTrue();
    }
}
