package io.tutti.internal.data;

import io.tutti.attribute.Attributes;
import io.tutti.buffer.Datatype;
import io.tutti.buffer.Distribution;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** The one implementation of {@link Datatype}: a {@link TypeGeometry}, with the arguments that made it. */
public final class TypeMap<A> implements Datatype<A> {
    private static final long[] NONE = {};

    final TypeGeometry geometry;
    final Layout layout;
    final Primitive primitive;
    final long extent;

    /** Whether any number of items are one stretch of memory. */
    final boolean gapless;

    private final Recipe recipe;
    private final int nesting;
    private final AttributeTable attributes;
    private volatile String name;

    @SuppressWarnings("ArrayRecordComponent") // never compared or handed out
    private record Recipe(Combiner combiner, long[] integers, long[] addresses, List<Datatype<?>> types) {}

    private TypeMap(TypeGeometry geometry, Primitive primitive, Recipe recipe, int nesting, String name) {
        this.geometry = geometry;
        this.layout = geometry.layout();
        this.primitive = primitive;
        this.extent = geometry.bounds().extent();
        this.gapless = layout.dense && extent == layout.size;
        this.recipe = recipe;
        this.nesting = nesting;
        this.name = name;
        this.attributes = isPredefined() ? AttributeTable.none(this) : new AttributeTable(this);
    }

    @SuppressWarnings("unchecked") // the cast keeps A
    public static <A> TypeMap<A> of(Datatype<A> type) {
        if (type instanceof TypeMap<?> map) {
            return (TypeMap<A>) map;
        }
        throw new MpiException(ErrorClass.TYPE, "not a datatype made by Tutti: " + type);
    }

    public static <A> TypeMap<A> predefined(Element element) {
        return named(TypeGeometry.of(element), element.primitive, element.name());
    }

    public static TypeMap<byte[]> marker(boolean lower) {
        Bounds bounds = new Bounds(0, 0, lower ? 0 : Bounds.NO_LOW, lower ? Bounds.NO_HIGH : 0, 1);
        return named(
                new TypeGeometry(Layout.EMPTY, bounds, Element.BYTE),
                Primitive.BYTE,
                lower ? "LOWER_BOUND" : "UPPER_BOUND");
    }

    static <A> TypeMap<A> named(TypeGeometry geometry, Primitive primitive, String name) {
        return new TypeMap<>(geometry, primitive, new Recipe(Combiner.NAMED, NONE, NONE, List.of()), 0, name);
    }

    public static TypeMap<byte[]> struct(List<Field> fields) {
        long[] offsets = fields.stream().mapToLong(Field::byteOffset).toArray();
        long[] counts = fields.stream().mapToLong(Field::count).toArray();
        List<Datatype<?>> types =
                fields.stream().<Datatype<?>>map(field -> of(field.type())).toList();
        return build(
                Primitive.BYTE,
                new Recipe(Combiner.STRUCT, join(longs(counts.length), counts), offsets, types),
                1,
                () -> TypeGeometry.blocks(
                                fields.stream()
                                        .map(field -> of(field.type()).geometry.contiguous(field.count()))
                                        .toArray(TypeGeometry[]::new),
                                offsets)
                        .padded());
    }

    private static <A> TypeMap<A> build(
            Primitive primitive, Recipe recipe, int levels, Supplier<TypeGeometry> geometry) {
        int nesting = levels
                + recipe.types.stream().mapToInt(type -> of(type).nesting).max().orElse(0);
        if (nesting > MAX_NESTING) {
            throw new MpiException(ErrorClass.TYPE, "datatypes nest at most " + MAX_NESTING + " deep, not " + nesting);
        }
        try {
            return new TypeMap<>(geometry.get(), primitive, recipe, nesting, "");
        } catch (ArithmeticException overflow) {
            throw new MpiException(
                    ErrorClass.COUNT,
                    "the size or extent of this " + recipe.combiner + " type does not fit a long",
                    overflow);
        }
    }

    private TypeMap<A> derive(Combiner combiner, long[] integers, long[] addresses, Supplier<TypeGeometry> derived) {
        return build(primitive, new Recipe(combiner, integers, addresses.clone(), List.of(this)), 1, derived);
    }

    @Override
    public Datatype<A> contiguous(long count) {
        return derive(Combiner.CONTIGUOUS, longs(count), NONE, () -> geometry.contiguous(count));
    }

    @Override
    public Datatype<A> vector(long count, long blockLength, long stride) {
        return derive(
                Combiner.VECTOR,
                longs(count, blockLength, stride),
                NONE,
                () -> geometry.contiguous(blockLength).repeat(count, geometry.extents(stride)));
    }

    @Override
    public Datatype<A> hvector(long count, long blockLength, long byteStride) {
        return derive(
                Combiner.HVECTOR,
                longs(count, blockLength),
                longs(byteStride),
                () -> geometry.contiguous(blockLength).repeat(count, byteStride));
    }

    @Override
    public Datatype<A> indexed(long[] blockLengths, long[] displacements) {
        return derive(
                Combiner.INDEXED,
                join(longs(blockLengths.length), blockLengths, displacements),
                NONE,
                () -> blocks(blockLengths, inBytes(displacements)));
    }

    @Override
    public Datatype<A> hindexed(long[] blockLengths, long[] byteDisplacements) {
        return derive(
                Combiner.HINDEXED,
                join(longs(blockLengths.length), blockLengths),
                byteDisplacements,
                () -> blocks(blockLengths, byteDisplacements));
    }

    @Override
    public Datatype<A> indexedBlock(long blockLength, long... displacements) {
        return derive(
                Combiner.INDEXED_BLOCK,
                join(longs(displacements.length, blockLength), displacements),
                NONE,
                () -> equalBlocks(blockLength, inBytes(displacements)));
    }

    @Override
    public Datatype<A> hindexedBlock(long blockLength, long... byteDisplacements) {
        return derive(
                Combiner.HINDEXED_BLOCK,
                longs(byteDisplacements.length, blockLength),
                byteDisplacements,
                () -> equalBlocks(blockLength, byteDisplacements));
    }

    private long[] inBytes(long[] displacements) {
        return Arrays.stream(displacements).map(geometry::extents).toArray();
    }

    private TypeGeometry equalBlocks(long length, long[] displacements) {
        TypeGeometry block = geometry.contiguous(length);
        return place(displacements, i -> block);
    }

    private TypeGeometry blocks(long[] lengths, long[] displacements) {
        require(
                lengths.length == displacements.length,
                "%d block lengths need as many displacements, not %d",
                lengths.length,
                displacements.length);
        Map<Long, TypeGeometry> byLength = new HashMap<>();
        return place(displacements, i -> byLength.computeIfAbsent(lengths[i], geometry::contiguous));
    }

    private TypeGeometry place(long[] displacements, IntFunction<TypeGeometry> block) {
        TypeGeometry[] parts = new TypeGeometry[displacements.length];
        Arrays.setAll(parts, block);
        return parts.length == 0 ? geometry.contiguous(0) : TypeGeometry.blocks(parts, displacements);
    }

    @Override
    public Datatype<A> subarray(long[] sizes, long[] subsizes, long[] starts, Order order) {
        int n = sizes.length;
        require(
                subsizes.length == n && starts.length == n,
                "%d sizes need as many subsizes and starts, not %d and %d",
                n,
                subsizes.length,
                starts.length);
        return array(
                Combiner.SUBARRAY,
                join(longs(n), sizes, subsizes, starts),
                n,
                order,
                (inner, d) -> inner.window(sizes[d], starts[d], subsizes[d]));
    }

    @Override
    public Datatype<A> darray(int rank, List<Distribution> dimensions, Order order) {
        int n = dimensions.size();
        int[] coordinates = new int[n];
        long[] arguments = new long[4 * n];
        long processes = 1;
        for (int d = n - 1; d >= 0; d--) {
            Distribution dimension = dimensions.get(d);
            coordinates[d] = (int) (rank / processes % dimension.processes());
            processes *= dimension.processes();
            require(processes <= Integer.MAX_VALUE, "a grid cannot have %d processes", processes);
            arguments[d] = dimension.size();
            arguments[n + d] = switch (dimension.kind()) {
                case BLOCK -> 0;
                case CYCLIC -> 1;
                case NONE -> 2;
            };
            arguments[2 * n + d] = dimension.blockLength();
            arguments[3 * n + d] = dimension.processes();
        }
        if (rank < 0 || rank >= processes) {
            throw new MpiException(
                    ErrorClass.RANK, "rank " + rank + " is not in a grid of " + processes + " processes");
        }
        return array(
                Combiner.DARRAY,
                join(longs(processes, rank, n), arguments),
                n,
                order,
                (inner, d) -> inner.share(dimensions.get(d), coordinates[d]));
    }

    /** Wraps this type in one dimension after another, the fastest first. */
    private Datatype<A> array(
            Combiner combiner,
            long[] integers,
            int dimensions,
            Order order,
            BiFunction<TypeGeometry, Integer, TypeGeometry> wrap) {
        require(dimensions > 0, "an array needs at least one dimension, not %d", dimensions);
        boolean rowMajor = Objects.requireNonNull(order, "order") == Order.ROW_MAJOR;
        return build(
                primitive,
                new Recipe(combiner, join(integers, longs(rowMajor ? 0 : 1)), NONE, List.of(this)),
                dimensions,
                () -> {
                    TypeGeometry result = geometry;
                    for (int i = 0; i < dimensions; i++) {
                        result = wrap.apply(result, rowMajor ? dimensions - 1 - i : i);
                    }
                    return result;
                });
    }

    @Override
    public Datatype<A> resized(long lowerBound, long newExtent) {
        return derive(
                Combiner.RESIZED, NONE, longs(lowerBound, newExtent), () -> geometry.resized(lowerBound, newExtent));
    }

    @Override
    public Datatype<A> duplicate() {
        TypeMap<A> copy = build(primitive, new Recipe(Combiner.DUP, NONE, NONE, List.of(this)), 0, () -> geometry);
        attributes.copyTo(copy.attributes);
        return copy;
    }

    @Override
    public long size() {
        return layout.size;
    }

    @Override
    public long extent() {
        return extent;
    }

    @Override
    public long lowerBound() {
        return geometry.bounds().lower();
    }

    @Override
    public long upperBound() {
        return geometry.bounds().upper();
    }

    @Override
    public long trueLowerBound() {
        return layout.low;
    }

    @Override
    public long trueExtent() {
        return layout.high - layout.low;
    }

    @Override
    public Class<?> arrayType() {
        return primitive.arrayType;
    }

    @Override
    public Contents contents() {
        return new Contents(
                recipe.combiner,
                Arrays.stream(recipe.integers).boxed().toList(),
                Arrays.stream(recipe.addresses).boxed().toList(),
                recipe.types);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void setName(String newName) {
        if (isPredefined()) {
            throw new MpiException(ErrorClass.TYPE, name + " is a shared constant: name a duplicate instead");
        }
        name = Objects.requireNonNull(newName, "name");
    }

    @Override
    public Attributes attributes() {
        return attributes;
    }

    public boolean isPredefined() {
        return recipe.combiner == Combiner.NAMED;
    }

    /** Returns the predefined type that the data consists of, or {@link Element#MIXED}. */
    public Element unit() {
        return geometry.unit();
    }

    /** Returns true only if each run of so many items starts at a multiple of {@code width}, a power of two. */
    public boolean areRunsAligned(long items, int width) {
        return ((layout.offsetBits() | (items > 1 ? extent : 0)) & (width - 1)) == 0;
    }

    /** Returns the basic elements in so many packed bytes, or -1 if they end inside an element. */
    public long elementsIn(long packedBytes) {
        return layout.size == 0 ? (packedBytes == 0 ? 0 : -1) : layout.elementsIn(packedBytes);
    }

    /** Visits the runs that hold a range of the packed stream of as many successive items as it takes. */
    public void walk(long packedOffset, long length, RunVisitor visitor) {
        if (packedOffset < 0 || length < 0 || packedOffset + length < 0 || (length > 0 && layout.size == 0)) {
            throw new MpiException(ErrorClass.ARG, "%s has no %d bytes at %d".formatted(this, length, packedOffset));
        }
        if (length > 0) {
            layout.walkItems(extent, 0, packedOffset, length, visitor);
        }
    }

    @Override
    public String toString() {
        return name.isEmpty() ? recipe.combiner + " of " + geometry.unit() : name;
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation is not on our class path
    private static void require(boolean condition, String format, Object... values) {
        if (!condition) {
            throw new MpiException(ErrorClass.ARG, format.formatted(values));
        }
    }

    private static long[] longs(long... values) {
        return values;
    }

    private static long[] join(long[]... arrays) {
        return Arrays.stream(arrays).flatMapToLong(Arrays::stream).toArray();
    }
}
