package io.tutti.internal.data;

import static io.tutti.internal.data.Copies.copy;
import static io.tutti.internal.data.Copies.copyAsAdvised;
import static io.tutti.internal.data.Copies.encode;
import static io.tutti.internal.data.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeMultiset;
import com.google.common.hash.HashCode;
import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import io.tutti.error.ErrorClass;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kotlin.Pair;
import kotlin.Unit;
import kotlin.collections.CollectionsKt;
import kotlin.collections.MapsKt;
import kotlin.collections.SetsKt;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlin.ranges.IntRange;
import kotlin.text.Charsets;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.apache.commons.collections4.bag.HashBag;
import org.apache.commons.collections4.bidimap.DualHashBidiMap;
import org.apache.commons.collections4.list.TreeList;
import org.apache.commons.collections4.map.LRUMap;
import org.apache.commons.collections4.multimap.ArrayListValuedHashMap;
import org.apache.commons.collections4.trie.PatriciaTrie;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.Days;
import org.joda.time.LocalDate;
import org.joda.time.Period;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import scala.None$;
import scala.Option;
import scala.Tuple2;
import scala.collection.immutable.Nil$;
import scala.jdk.javaapi.CollectionConverters;
import scala.math.BigInt;
import scala.math.Ordering;
import scala.runtime.BoxedUnit;
import scala.util.Left;

/** The values of other libraries arrive equal and usable, or are refused with the cause. */
@Timeout(30)
class LibraryValuesTest {
    private static final Map<String, Integer> PAIRS = Map.of("a", 1, "b", 2, "c", 3, "d", 4, "e", 5);
    private static final List<String> WORDS = List.of("b", "a", "b");

    private static Multimap<String, Integer> multimap() {
        return ArrayListMultimap.create(ImmutableSetMultimap.of("a", 1, "a", 2, "b", 3));
    }

    private static scala.collection.immutable.List<Integer> scalaList(int length) {
        return CollectionConverters.asScala(IntStream.range(0, length).boxed().toList())
                .toList();
    }

    private static Struct struct() {
        return Struct.newBuilder()
                .putFields("x", Value.newBuilder().setNumberValue(2).build())
                .build();
    }

    private static GenericRecord avroRecord(CharSequence name) {
        Schema schema = SchemaBuilder.record("Sample")
                .fields()
                .requiredString("name")
                .requiredBytes("raw")
                .name("marks")
                .type()
                .array()
                .items()
                .intType()
                .noDefault()
                .endRecord();
        GenericRecord record = new GenericData.Record(schema);
        record.put("name", name);
        record.put("raw", ByteBuffer.wrap(new byte[] {1}));
        record.put("marks", new GenericData.Array<>(schema.getField("marks").schema(), List.of(1, 2)));
        return record;
    }

    static Stream<Object> guava() {
        return Stream.of(
                multimap(),
                multimap().asMap(),
                LinkedHashMultimap.create(multimap()),
                ImmutableSetMultimap.copyOf(multimap()),
                HashMultiset.create(WORDS),
                TreeMultiset.create(WORDS),
                HashBiMap.create(PAIRS),
                HashBiMap.create(PAIRS).inverse(),
                HashBasedTable.create(ImmutableTable.of(1, 2, 3)),
                Range.atLeast(1),
                ImmutableRangeSet.of(Range.closed(1, 2)),
                ImmutableList.copyOf(WORDS),
                ImmutableList.copyOf(WORDS).subList(0, 2),
                ImmutableSet.copyOf(WORDS),
                ImmutableMap.copyOf(PAIRS),
                ImmutableMap.copyOf(PAIRS).keySet(),
                ImmutableSortedMap.copyOf(PAIRS),
                Lists.reverse(new ArrayList<>(WORDS)),
                Sets.union(Set.of(1), Set.of(2)),
                Ints.asList(1, 2),
                HashCode.fromInt(7));
    }

    static Stream<Object> scala() {
        return Stream.of(
                Option.apply("some"),
                new Tuple2<>(1, None$.MODULE$),
                new Left<>("left"),
                scalaList(3),
                scalaList(100).toVector(),
                scalaList(100).toSet(),
                scalaList(3).toBuffer(),
                new scala.collection.immutable.Range.Inclusive(1, 9, 2),
                scala.collection.immutable.Map.from(CollectionConverters.asScala(PAIRS)),
                scala.collection.mutable.HashMap.from(CollectionConverters.asScala(PAIRS)),
                scala.collection.immutable.TreeMap$.MODULE$.from(
                        CollectionConverters.asScala(PAIRS), Ordering.String$.MODULE$),
                BigInt.apply(7));
    }

    static Stream<Object> others() {
        ArrayListValuedHashMap<String, Integer> multiValued = new ArrayListValuedHashMap<>(PAIRS);
        return Stream.of(
                new Pair<>(1, Unit.INSTANCE),
                new IntRange(1, 3),
                new kotlin.collections.ArrayDeque<>(WORDS),
                CollectionsKt.build(CollectionsKt.<String>createListBuilder()),
                struct(),
                ByteString.copyFromUtf8("bytes"),
                ByteString.copyFromUtf8("bytes").substring(1, 3),
                avroRecord(new Utf8("name")),
                avroRecord("name").getSchema(),
                new HashBag<>(WORDS),
                new DualHashBidiMap<>(PAIRS),
                new LRUMap<>(PAIRS),
                new TreeList<>(WORDS),
                new PatriciaTrie<>(PAIRS),
                multiValued,
                new DateTime(1_000_000, DateTimeZone.forID("Europe/Paris")),
                new LocalDate(2020, 1, 2),
                Period.hours(3));
    }

    @ParameterizedTest
    @MethodSource({"guava", "scala", "others"})
    void aValueArrivesEqualAndUsable(Object value) {
        Object copy = copyAsAdvised(value);
        assertThat(copy.equals(value) && value.equals(copy))
                .as("%s equals %s", copy, value)
                .isTrue();
        assertThat(copy).hasSameHashCodeAs(value);
        assertThat(copy.toString()).hasSameSizeAs(value.toString().replace(identityOf(value), identityOf(copy)));
        assertThat(copyAsAdvised(copy).equals(value))
                .as("a copy can be sent on")
                .isTrue();
    }

    private static String identityOf(Object object) {
        return "@" + Integer.toHexString(System.identityHashCode(object));
    }

    static Stream<Object> singletons() {
        return Stream.of(
                None$.MODULE$,
                Nil$.MODULE$,
                BoxedUnit.UNIT,
                Ordering.Int$.MODULE$,
                scala.util.control.Breaks$.MODULE$,
                Unit.INSTANCE,
                Charsets.INSTANCE,
                EmptyCoroutineContext.INSTANCE,
                IntRange.Companion,
                kotlin.random.Random.Default,
                Idle.INSTANCE,
                ImmutableList.of(),
                Range.all(),
                com.google.common.base.Optional.absent(),
                Days.ONE,
                DateTimeZone.UTC);
    }

    static class State {
        final String label = "idle";
    }

    /** What Kotlin makes of {@code object Idle : State()}. */
    @kotlin.Metadata
    static final class Idle extends State {
        public static final Idle INSTANCE = new Idle();
    }

    @ParameterizedTest
    @MethodSource("singletons")
    void aSingletonStaysSingle(Object singleton) {
        assertThat(copyAsAdvised(singleton)).isSameAs(singleton);
    }

    @Test
    void anExpectedTypeNeedsNoPolicyForWhatItIsSentAs() {
        assertThat(copy(scalaList(100_000), scala.collection.immutable.List.class)
                        .equals(scalaList(100_000)))
                .isTrue();
        assertThat(copy(ImmutableList.copyOf(WORDS), ImmutableList.class)).isEqualTo(WORDS);
        assertThat(copy(multimap(), Multimap.class)).isEqualTo(multimap());
        assertThat(copy(struct(), Struct.class)).isEqualTo(struct());
        assertThat(copy(avroRecord(new Utf8("name")), GenericRecord.class).get("marks"))
                .isEqualTo(List.of(1, 2));
        for (Object empty : List.of(CollectionsKt.emptyList(), SetsKt.emptySet(), MapsKt.emptyMap())) {
            assertThat(copy(empty, Object.class)).isSameAs(empty);
        }
    }

    @Test
    void whatCannotArriveWholeIsRefused() {
        assertFails(ErrorClass.TYPE, "lambda", () -> encode(Lists.transform(WORDS, String::length)));
        Map<Object, Integer> byIdentityHash =
                CacheBuilder.newBuilder().<Object, Integer>build().asMap();
        IntStream.range(0, 20).forEach(i -> byIdentityHash.put(new Object(), i));
        assertFails(ErrorClass.TYPE, "does not find its 20 elements", () -> copyAsAdvised(byIdentityHash));
    }
}
