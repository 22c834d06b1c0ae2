package io.tutti.internal.data;

import static io.tutti.internal.data.Copies.copy;
import static io.tutti.internal.data.Copies.copyAsAdvised;
import static io.tutti.internal.data.Copies.decode;
import static io.tutti.internal.data.Copies.encode;
import static io.tutti.internal.data.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.io.EOFException;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.OptionalDataException;
import java.io.PrintWriter;
import java.io.Serializable;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A class's own rules of serialization hold, within the allow-list and the limits. */
@Timeout(30)
class SerialRulesTest {
    /** Not serializable, so Java serialization would reset it. */
    static class Base {
        int inherited;
    }

    static final class Packed extends Base implements Serializable {
        String name;
        transient Object payload;
        transient boolean isValidated;

        Packed(Object payload) {
            this.payload = payload;
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.defaultWriteObject();
            out.write(new byte[20_000]);
            out.writeUTF("mark");
            out.writeObject(payload);
            out.writeObject("left unread");
            out.writeLong(1);
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            assertThat(in.read(new byte[20_000])).isEqualTo(20_000);
            assertThatThrownBy(in::readObject).isInstanceOf(OptionalDataException.class);
            assertThat(in.readUTF()).isEqualTo("mark");
            payload = in.readObject();
            in.registerValidation(() -> isValidated = true, 0);
        }
    }

    public static final class External implements Externalizable {
        transient List<Object> parts = new ArrayList<>();

        @Override
        public void writeExternal(ObjectOutput out) throws IOException {
            int[] reused = new int[1];
            for (reused[0] = 1; reused[0] <= 2; reused[0]++) {
                ((ObjectOutputStream) out).writeUnshared(reused);
            }
            out.writeObject(this);
        }

        @Override
        public void readExternal(ObjectInput in) throws IOException, ClassNotFoundException {
            Collections.addAll(parts, in.readObject(), in.readObject(), in.readObject());
            assertThatThrownBy(in::readInt).isInstanceOf(EOFException.class);
        }
    }

    static final class Replaced implements Serializable {
        final transient Object content;

        Replaced(Object content) {
            this.content = content;
        }

        private Object writeReplace() {
            return content == null ? null : new StandIn(content);
        }
    }

    record StandIn(Object content) implements Serializable {
        private Object readResolve() {
            return new Replaced(content);
        }
    }

    @Test
    void writeObjectAndReadObjectShareTheMessagesReferences() {
        Base shared = new Base();
        Packed packed = new Packed(shared);
        packed.name = "name";
        packed.inherited = 7;
        Object[] copies = (Object[]) copyAsAdvised(new Object[] {packed, shared, "left unread"});
        assertThat(copies[0]).extracting("name", "inherited", "isValidated").containsExactly("name", 7, true);
        assertThat(((Packed) copies[0]).payload).isSameAs(copies[1]);
        assertThat(copies[2]).isEqualTo("left unread");
    }

    @Test
    void anExternalizableWritesItself() {
        External copy = copy(new External(), External.class);
        assertThat(copy.parts).containsExactly(new int[] {1}, new int[] {2}, copy);
    }

    record Holder(Replaced one, Replaced[] many) {}

    @Test
    void aRecordsComponentIsReplacedToo() {
        Holder copy = copy(new Holder(new Replaced(1), new Replaced[] {new Replaced(2)}), Holder.class);
        assertThat(List.of(copy.one.content, copy.many[0].content)).containsExactly(1, 2);
    }

    @Test
    void aReplacedObjectStaysShared() {
        Replaced replaced = new Replaced("content");
        Replaced vanishing = new Replaced(null);
        Replaced[] copies = copy(new Replaced[] {vanishing, replaced, replaced, vanishing}, Replaced[].class);
        assertThat(copies).containsExactly(null, copies[1], copies[1], null);
        assertThat(copies[1].content).isEqualTo("content");
        ObjectPolicy onlyIt = ObjectPolicy.DEFAULT.allowClasses(Replaced.class);
        assertThat(decode(encode(replaced), Object.class, onlyIt)).isInstanceOf(Replaced.class);
    }

    @Test
    void theAllowListAndTheLimitsHoldWithinThem() {
        for (Function<Object, Object> wrap : List.<Function<Object, Object>>of(Packed::new, Replaced::new)) {
            Class<?> type = wrap.apply(1).getClass();
            assertFails(
                    ErrorClass.TYPE,
                    "setObjectPolicy(objectPolicy().allowClasses(java.util.concurrent.atomic.AtomicReference.class))",
                    () -> copy(wrap.apply(new AtomicReference<>()), type));
            byte[] nested = encode(wrap.apply(wrap.apply(wrap.apply(wrap.apply(1)))));
            assertFails(
                    ErrorClass.VALUE_TOO_LARGE,
                    "depth limit of 4",
                    () -> decode(nested, type, ObjectPolicy.DEFAULT.withMaxDepth(4)));
            assertFails(
                    ErrorClass.VALUE_TOO_LARGE,
                    "size limit of 30000",
                    () -> Copies.CODEC.encodeWithinLimits(
                            wrap.apply(new byte[30_000]), ObjectPolicy.DEFAULT.withMaxBytes(30_000)));
        }
    }

    static final class Forgiving implements Serializable {
        private void writeObject(ObjectOutputStream out) throws IOException {
            try {
                out.writeObject(List.of(Thread.currentThread()));
            } catch (RuntimeException ignored) {
                out.writeObject("instead");
            }
        }
    }

    @Test
    void aFailureThatAClassSwallowsStillRefusesIt() {
        assertFails(ErrorClass.TYPE, "went on writing", () -> encode(new Forgiving()));
    }

    @Test
    void whatHasNoMeaningElsewhereIsRefusedByItsSender() throws Exception {
        assertFails(ErrorClass.TYPE, "java.lang.Thread are closed", () -> encode(Thread.currentThread()));
        assertFails(ErrorClass.TYPE, "are closed", () -> encode(Object.class.getMethod("toString")));
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, arguments) -> null);
        assertFails(ErrorClass.TYPE, "generated at run time", () -> encode(proxy));
        Set<Object> byIdentity = Collections.newSetFromMap(new IdentityHashMap<>());
        Collections.addAll(byIdentity, new ArrayList<>(), new ArrayList<>());
        assertFails(ErrorClass.TYPE, "keeps only 1 of its 2", () -> copy(byIdentity, Set.class));
    }

    @Test
    void anExceptionKeepsItsClassMessageCausesAndStackTrace() {
        Throwable nullPointer = catchThrowable(() -> new Packed(null).payload.hashCode());
        Exception sent = new UncheckedIOException("outer", new IOException("inner", nullPointer));
        sent.addSuppressed(new MpiException(ErrorClass.TAG, "suppressed"));
        Exception copy = copy(sent, Exception.class);
        assertThat(printed(copy)).isEqualTo(printed(sent)).contains("Cannot invoke");
        assertThat(((MpiException) copy.getSuppressed()[0]).errorClass()).isSameAs(ErrorClass.TAG);
    }

    private static String printed(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }

    interface Task extends IntUnaryOperator, Serializable {}

    @Test
    void aSerializableLambdaKeepsWhatItCaptured() {
        Base captured = new Base();
        captured.inherited = 40;
        Task task = x -> x + captured.inherited;
        Task[] copies = copy(new Task[] {task, task}, Task[].class);
        assertThat(copies[0].applyAsInt(2)).isEqualTo(42);
        assertThat(copies[1]).isSameAs(copies[0]);
        TreeSet<String> byLength =
                new TreeSet<>(Comparator.comparing((Function<String, Integer> & Serializable) String::length)
                        .reversed());
        Collections.addAll(byLength, "a", "ccc", "bb");
        assertThat(copyAsAdvised(byLength)).hasToString("[ccc, bb, a]");
    }

    @Test
    void aRandomGeneratorGoesOnWhereItWas() {
        RandomGeneratorFactory.all()
                .filter(factory -> !factory.isStochastic())
                .map(factory -> factory.create(7))
                .forEach(generator -> {
                    generator.nextGaussian();
                    RandomGenerator copy = copy(generator, RandomGenerator.class);
                    assertThat(copy.nextGaussian()).isEqualTo(generator.nextGaussian());
                    assertThat(copy.longs(40).toArray())
                            .isEqualTo(generator.longs(40).toArray());
                });
        assertThat(copy(ThreadLocalRandom.current(), Random.class)).isSameAs(ThreadLocalRandom.current());
        assertThat(((SecureRandom) copyAsAdvised(new SecureRandom()))
                        .ints(100)
                        .distinct()
                        .count())
                .isGreaterThan(90);
    }

    @Test
    void summaryStatisticsGoOnCounting() {
        DoubleSummaryStatistics doubles =
                copy(DoubleStream.of(1e16, 1).summaryStatistics(), DoubleSummaryStatistics.class);
        doubles.accept(1);
        assertThat(doubles.getSum()).isEqualTo(1e16 + 2);
        for (Object sums : List.of(
                IntStream.of(1, 5).summaryStatistics(), LongStream.empty().summaryStatistics())) {
            assertThat(copy(sums, Object.class)).hasToString(sums.toString());
        }
    }

    @Test
    void aByteBufferKeepsAllOfItsState() {
        ByteBuffer sent =
                ByteBuffer.allocateDirect(8).putLong(0x0102030405060708L).asReadOnlyBuffer();
        sent.order(ByteOrder.LITTLE_ENDIAN).position(1).mark().position(2).limit(5);
        ByteBuffer copy = copy(sent, ByteBuffer.class);
        assertThat(copy).hasToString(sent.toString());
        assertThat(copy.reset().position()).isEqualTo(1);
        assertThat(copy.clear().getLong()).isEqualTo(0x0807060504030201L);
    }

    static final class Counting extends LinkedHashMap<String, Integer> {
        int puts;

        Counting(int capacity) {
            super(capacity, 0.75f, true);
        }

        @Override
        public Integer put(String key, Integer value) {
            puts++;
            return super.put(key, value);
        }
    }

    @Test
    void aMapKeepsWhatItsEntriesDoNotShow() {
        for (Map<String, Integer> byAccess : List.of(new Counting(4), new LinkedHashMap<String, Integer>(4, 1, true))) {
            byAccess.put("a", 1);
            byAccess.put("b", 2);
            Map<?, ?> copy = copy(byAccess, byAccess.getClass());
            assertThat(copy.get("a")).isEqualTo(1);
            assertThat(copy).hasToString("{b=2, a=1}");
            assertThat(!(copy instanceof Counting counting) || counting.puts == 2)
                    .isTrue();
        }
        Properties defaults = new Properties();
        defaults.setProperty("key", "default");
        assertThat(copy(new Properties(defaults), Properties.class).getProperty("key"))
                .isEqualTo("default");
    }

    static final class View extends AbstractList<String> {
        final transient List<String> backing;

        View(List<String> backing) {
            this.backing = backing;
        }

        @Override
        public String get(int index) {
            return backing.get(index);
        }

        @Override
        public int size() {
            return backing.size();
        }
    }

    @Test
    void aCollectionThatLeavesItsElementsBehindIsRefused() {
        assertFails(ErrorClass.TYPE, "transient fields", () -> copy(new View(List.of("a")), View.class));
    }

    @Test
    void aFlagWithinAPatternStaysWhereItIs() {
        Pattern copy = copy(Pattern.compile("a(?i)b"), Pattern.class);
        assertThat(Stream.of("aB", "Ab").filter(copy.asMatchPredicate())).containsExactly("aB");
    }

    static final class Hidden {
        static final Hidden SETTINGS = new Hidden();

        final transient List<String> cache = new ArrayList<>();
        int value;

        public Hidden() {}
    }

    @Test
    void aPlainClassNeedNotBePublicAndItsConstantWithStateIsCopied() {
        Hidden.SETTINGS.value = 7;
        Hidden copy = copy(Hidden.SETTINGS, Hidden.class);
        assertThat(copy).isNotSameAs(Hidden.SETTINGS);
        assertThat(copy.value).isEqualTo(7);
        assertThat(copy.cache).isEmpty();
    }
}
