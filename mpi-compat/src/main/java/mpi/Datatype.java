package mpi;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Describes an item of a message. Sizes, extents and bounds count elements of its base type. Byte displacements belong
 * to the {@code create} factories, and element displacements to the capitalised ones. No type needs a commit.
 */
public final class Datatype implements Freeable, Cloneable {
    /** Who made the type, which decides how strict {@link #free} is. */
    private enum Origin {
        PREDEFINED,
        OPEN_MPI,
        MPJ
    }

    final Base base;

    /** The base type in Open MPI's dialect, which differs for {@link MPI#INT2} and what is made of it. */
    final Base openMpiBase;

    /** The class of array that Tutti takes as it is for this type, if any. */
    final @Nullable Class<?> plainArray;

    final long sizeBytes;
    private final io.tutti.buffer.Datatype<Object> layout;
    private final Origin origin;
    private final Attributes attributes = new Attributes();
    private boolean isNull;
    private String name = "";

    @SuppressWarnings("unchecked") // the dialects learn the type of an array only at run time
    private Datatype(io.tutti.buffer.Datatype<?> layout, Base base, Base openMpiBase, Origin origin) {
        this.layout = (io.tutti.buffer.Datatype<Object>) layout;
        this.base = base;
        this.openMpiBase = openMpiBase;
        this.origin = origin;
        plainArray = base != Base.OBJECT && base.arrayType == layout.arrayType() ? base.arrayType : null;
        sizeBytes = layout.size();
        isNull = base == Base.NULL;
    }

    static Datatype basic(Base base) {
        return new Datatype(base.layout, base, base, Origin.PREDEFINED).named(base.name());
    }

    static Datatype pair(io.tutti.buffer.Datatype<?> layout) {
        Base base = Base.ofArray(layout.arrayType());
        Base openMpiBase = layout.equals(io.tutti.buffer.Datatype.INT2) ? Base.BYTE : base;
        return new Datatype(layout, base, openMpiBase, Origin.PREDEFINED).named(layout.name());
    }

    private Datatype named(String suffix) {
        name = "MPI_".concat(suffix);
        return this;
    }

    static Datatype ofFields(List<io.tutti.buffer.Datatype.Field> fields) {
        return new Datatype(struct(fields), Base.BYTE, Base.BYTE, Origin.OPEN_MPI);
    }

    private static io.tutti.buffer.Datatype<?> struct(List<io.tutti.buffer.Datatype.Field> fields) {
        return io.tutti.buffer.Datatype.struct(fields.toArray(io.tutti.buffer.Datatype.Field[]::new));
    }

    static io.tutti.buffer.Datatype<Object> layoutOf(@Nullable Datatype type) {
        if (type == null || type.isNull) {
            throw new MpiException(ErrorClass.TYPE, "the datatype is null or freed");
        }
        return type.layout;
    }

    static io.tutti.buffer.Datatype<Object> primitiveLayoutOf(@Nullable Datatype type) {
        if (isObject(type)) {
            throw new MpiException(ErrorClass.TYPE, "this call does not take MPI.OBJECT");
        }
        return layoutOf(type);
    }

    static boolean isObject(@Nullable Datatype type) {
        return type != null && type.base == Base.OBJECT;
    }

    /** Whether it is predefined, and an item is one element. */
    boolean isBasic() {
        return origin == Origin.PREDEFINED && sizeBytes == base.bytes;
    }

    int extentBytes() {
        return Math.toIntExact(layout.extent());
    }

    private static Datatype derive(Origin origin, Datatype old, UnaryOperator<io.tutti.buffer.Datatype<Object>> how) {
        Supplier<Datatype> derivation = () -> new Datatype(how.apply(layoutOf(old)), old.base, old.openMpiBase, origin);
        return origin == Origin.MPJ ? Job.convert(derivation) : Job.call(derivation);
    }

    private static long[] lengths(int[] blockLengths) {
        return Arguments.longs(Arguments.lengthOf(blockLengths, "block lengths"), blockLengths, "block lengths");
    }

    private static long[] places(int[] blockLengths, int[] displacements, int unit) {
        return LongStream.of(Arguments.longs(lengths(blockLengths).length, displacements, "displacements"))
                .map(place -> place * unit)
                .toArray();
    }

    private static List<Datatype> parts(int[] blockLengths, Datatype[] types) {
        int count = lengths(blockLengths).length;
        if (Arguments.present(types, ErrorClass.ARG, "array of types").length < count) {
            throw new MpiException(
                    ErrorClass.ARG, "%d types are needed, but there are %d".formatted(count, types.length));
        }
        List<Datatype> parts = Arrays.asList(types).subList(0, count);
        parts.forEach(Datatype::layoutOf);
        return parts;
    }

    private static List<io.tutti.buffer.Datatype.Field> fields(
            int[] blockLengths,
            long[] places,
            List<Datatype> parts,
            Function<Datatype, io.tutti.buffer.Datatype<Object>> layouts) {
        return IntStream.range(0, places.length)
                .mapToObj(i ->
                        new io.tutti.buffer.Datatype.Field(places[i], blockLengths[i], layouts.apply(parts.get(i))))
                .toList();
    }

    /** Returns items in a row. */
    public static Datatype createContiguous(int count, Datatype oldType) {
        return derive(Origin.OPEN_MPI, oldType, old -> old.contiguous(count));
    }

    /** Same as {@link #createContiguous}. */
    public static Datatype Contiguous(int count, Datatype oldtype) {
        return derive(Origin.MPJ, oldtype, old -> old.contiguous(count));
    }

    /** Returns equal blocks whose starts are {@code stride} extents apart. */
    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) {
        return derive(Origin.OPEN_MPI, oldType, old -> old.vector(count, blockLength, stride));
    }

    /** Same as {@link #createVector}. */
    public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) {
        return derive(Origin.MPJ, oldtype, old -> old.vector(count, blocklength, stride));
    }

    /** Returns a vector whose stride counts bytes. */
    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) {
        return derive(Origin.OPEN_MPI, oldType, old -> old.hvector(count, blockLength, stride));
    }

    /** Returns a vector whose stride counts base elements. */
    public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) {
        return derive(Origin.MPJ, oldtype, old -> old.hvector(count, blocklength, (long) stride * oldtype.base.bytes));
    }

    /** Returns blocks at displacements that count extents. */
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType) {
        return derive(
                Origin.OPEN_MPI,
                oldType,
                old -> old.indexed(lengths(blockLengths), places(blockLengths, displacements, 1)));
    }

    /** Same as {@link #createIndexed}. */
    public static Datatype Indexed(int[] blockLengths, int[] displacements, Datatype oldtype) {
        return derive(
                Origin.MPJ, oldtype, old -> old.indexed(lengths(blockLengths), places(blockLengths, displacements, 1)));
    }

    /** Returns blocks at displacements that count bytes. */
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType) {
        return derive(
                Origin.OPEN_MPI,
                oldType,
                old -> old.hindexed(lengths(blockLengths), places(blockLengths, displacements, 1)));
    }

    /** Returns blocks at displacements that count base elements. */
    public static Datatype Hindexed(int[] blockLengths, int[] displacements, Datatype oldtype) {
        return derive(
                Origin.MPJ,
                oldtype,
                old -> old.hindexed(lengths(blockLengths), places(blockLengths, displacements, oldtype.base.bytes)));
    }

    /** Returns blocks of any types, at displacements that count bytes. Its base type is {@link MPI#BYTE}. */
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) {
        return Job.call(() -> ofFields(fields(
                blockLengths,
                places(blockLengths, displacements, 1),
                parts(blockLengths, types),
                Datatype::primitiveLayoutOf)));
    }

    /** Returns blocks of one base type, and markers of bounds, at displacements that count base elements. */
    public static Datatype Struct(int[] blockLengths, int[] displacements, Datatype[] types) {
        return Job.convert(() -> {
            List<Datatype> parts = parts(blockLengths, types);
            List<Base> bases = parts.stream()
                    .map(part -> part.base)
                    .filter(base -> !base.isMarker())
                    .distinct()
                    .toList();
            if (bases.size() > 1) {
                throw new MpiException(ErrorClass.TYPE, "the parts of a Struct need one base type, not " + bases);
            }
            Base base = bases.isEmpty() ? Base.LB : bases.get(0);
            long[] places = places(blockLengths, displacements, base.bytes);
            return new Datatype(
                    struct(fields(blockLengths, places, parts, Datatype::layoutOf)), base, base, Origin.MPJ);
        });
    }

    /** Returns the same elements with other bounds, given in bytes. */
    public static Datatype createResized(Datatype oldType, int lb, int extent) {
        return derive(Origin.OPEN_MPI, oldType, old -> old.resized(lb, extent));
    }

    /** Returns an equal type with the same attributes. */
    public Datatype dup() {
        Datatype copy = derive(Origin.OPEN_MPI, this, old -> old);
        copy.attributes.copyFrom(attributes);
        return copy;
    }

    /** Same as {@link #dup}. */
    @Override
    public Datatype clone() {
        return dup();
    }

    /** Open MPI's methods work only between {@code Init} and {@code Finalize}, unlike those of MPJ Express. */
    private io.tutti.buffer.Datatype<Object> layoutInJob() {
        return Job.call(() -> layoutOf(this));
    }

    private io.tutti.buffer.Datatype<Object> layoutAtAnyTime() {
        return Job.convert(() -> layoutOf(this));
    }

    private static int elements(long bytes, Base unit) {
        long count = bytes / unit.bytes;
        return count == (int) count ? (int) count : MPI.UNDEFINED;
    }

    /** Returns where an item begins. */
    public int getLb() {
        return elements(layoutInJob().lowerBound(), openMpiBase);
    }

    /** Returns the distance from one item to the next. */
    public int getExtent() {
        return elements(layoutInJob().extent(), openMpiBase);
    }

    /** Returns where an item's data begins. */
    public int getTrueLb() {
        return elements(layoutInJob().trueLowerBound(), openMpiBase);
    }

    /** Returns the span of an item's data. */
    public int getTrueExtent() {
        return elements(layoutInJob().trueExtent(), openMpiBase);
    }

    /** Returns the amount of data in an item. */
    public int getSize() {
        return elements(layoutInJob().size(), openMpiBase);
    }

    /** Like {@link #getLb}. */
    public int Lb() {
        return elements(layoutAtAnyTime().lowerBound(), base);
    }

    /** Returns where an item ends. */
    public int Ub() {
        return elements(layoutAtAnyTime().upperBound(), base);
    }

    /** Like {@link #getExtent}. */
    public int Extent() {
        return elements(layoutAtAnyTime().extent(), base);
    }

    /** Like {@link #getSize}. */
    public int Size() {
        return elements(layoutAtAnyTime().size(), base);
    }

    /** Returns the bytes of data in an item. */
    public int getByteSize() {
        return elements(layoutAtAnyTime().size(), Base.BYTE);
    }

    /** Returns MPJ Express's number for the base type. */
    public int getType() {
        return base.number;
    }

    /** Only checks that the type is not freed. */
    public void commit() {
        layoutInJob();
    }

    /** Same as {@link #commit}. */
    public void Commit() {
        layoutAtAnyTime();
    }

    /** Makes this object null. Operations under way, and types made of it, are not affected. */
    @Override
    public void free() {
        if (origin != Origin.MPJ) {
            Job.run(() -> {
                layoutOf(this);
                if (origin == Origin.PREDEFINED) {
                    throw new MpiException(ErrorClass.TYPE, name + " is predefined and cannot be freed");
                }
            });
        }
        isNull = true;
    }

    /** Returns whether this is {@link MPI#DATATYPE_NULL} or freed. */
    public boolean isNull() {
        return isNull;
    }

    /** Names the type on this rank. */
    public void setName(String name) {
        layoutInJob();
        this.name = Job.call(() -> Arguments.name(name));
    }

    /** Returns the name, which is empty for a new type. */
    public String getName() {
        layoutInJob();
        return name;
    }

    /** Returns a new attribute key. */
    public static int createKeyval() {
        return Attributes.createKey();
    }

    /** Frees an attribute key. */
    public static void freeKeyval(int keyval) {
        Attributes.freeKey(keyval);
    }

    /** Keeps a serialised copy of a value under a key. */
    public void setAttr(int keyval, @Nullable Object value) {
        layoutInJob();
        Job.run(() -> attributes.set(keyval, value));
    }

    /** Returns a copy of the value under a key, or null. */
    public @Nullable Object getAttr(int keyval) {
        layoutInJob();
        return Job.<@Nullable Object>call(() -> attributes.get(keyval));
    }

    /** Removes the value under a key. */
    public void deleteAttr(int keyval) {
        layoutInJob();
        Job.run(() -> attributes.delete(keyval));
    }
}
