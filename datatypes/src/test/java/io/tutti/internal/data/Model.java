package io.tutti.internal.data;

import io.tutti.buffer.Datatype;
import io.tutti.buffer.Distribution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A datatype beside its type map, spelled out entry by entry as the MPI standard defines it. */
record Model(Datatype<?> type, List<Entry> entries, long lower, long upper, boolean marked, boolean bounded) {
    record Entry(long offset, int size) {}

    private record Placed(Model model, long at) {}

    long extent() {
        return upper - lower;
    }

    static Model random(Random random, int depth) {
        if (depth == 0) {
            Datatype<?> basic = List.of(Datatype.BYTE, Datatype.SHORT, Datatype.INT, Datatype.DOUBLE)
                    .get(random.nextInt(4));
            return new Model(basic, List.of(new Entry(0, (int) basic.size())), 0, basic.size(), false, true);
        }
        Model old = random(random, depth - 1);
        int n = random.nextInt(8) == 0 ? 0 : random.nextInt(1, 4);
        long length = random.nextInt(1, 4);
        long stride = random.nextInt(-4, 6);
        long[] lengths = random.longs(n, 0, 4).toArray();
        long[] same = LongStream.range(0, n).map(i -> length).toArray();
        long[] at = random.longs(n, -6, 12).toArray();
        long[] strided = LongStream.range(0, n).map(i -> i * stride).toArray();
        Datatype<?> type = old.type;
        return switch (random.nextInt(12)) {
            case 0 -> old.blocks(type.contiguous(n), new long[] {n}, new long[] {0}, 1);
            case 1 -> old.blocks(type.vector(n, length, stride), same, strided, old.extent());
            case 2 -> old.blocks(type.hvector(n, length, stride * 3), same, strided, 3);
            case 3 -> old.blocks(type.indexed(lengths, at), lengths, at, old.extent());
            case 4 -> old.blocks(type.hindexed(lengths, at), lengths, at, 1);
            case 5 -> old.blocks(type.indexedBlock(length, at), same, at, old.extent());
            case 6 -> old.blocks(type.hindexedBlock(length, at), same, at, 1);
            case 7 ->
                new Model(
                        type.resized(length - 2, stride * 4),
                        old.entries,
                        length - 2,
                        length - 2 + stride * 4,
                        true,
                        true);
            case 8 -> new Model(type.duplicate(), old.entries, old.lower, old.upper, old.marked, old.bounded);
            case 9 -> struct(random, depth, old);
            default -> old.array(random);
        };
    }

    private Model blocks(Datatype<?> derived, long[] lengths, long[] at, long scale) {
        List<Placed> items = new ArrayList<>();
        for (int i = 0; i < lengths.length; i++) {
            place(items, lengths[i], at[i] * scale);
        }
        return union(derived, items);
    }

    private void place(List<Placed> items, long count, long at) {
        LongStream.range(0, count).forEach(k -> items.add(new Placed(this, at + k * extent())));
    }

    private static Model union(Datatype<?> type, List<Placed> items) {
        List<Entry> entries = items.stream()
                .flatMap(
                        item -> item.model.entries.stream().map(entry -> new Entry(entry.offset + item.at, entry.size)))
                .toList();
        boolean marked = items.stream().anyMatch(item -> item.model.marked);
        List<Placed> bounding = items.stream()
                .filter(item -> marked ? item.model.marked : item.model.bounded)
                .toList();
        return new Model(
                type,
                entries,
                bounding.stream()
                        .mapToLong(item -> item.at + item.model.lower)
                        .min()
                        .orElse(0),
                bounding.stream()
                        .mapToLong(item -> item.at + item.model.upper)
                        .max()
                        .orElse(0),
                marked,
                !bounding.isEmpty());
    }

    private static Model struct(Random random, int depth, Model first) {
        List<Placed> items = new ArrayList<>();
        List<Datatype.Field> fields = new ArrayList<>();
        long at = random.nextInt(-4, 4);
        for (Model member : List.of(first, random(random, random.nextInt(depth)))) {
            int count = random.nextInt(3);
            member.place(items, count, at);
            fields.add(new Datatype.Field(at, count, member.type));
            at += count * member.extent() + random.nextInt(2) * 3L;
        }
        Model plain = union(Datatype.struct(fields.toArray(Datatype.Field[]::new)), items);
        int alignment = plain.entries.stream().mapToInt(Entry::size).max().orElse(1);
        long padding = plain.marked ? 0 : Math.floorMod(-plain.extent(), alignment);
        return new Model(plain.type, plain.entries, plain.lower, plain.upper + padding, plain.marked, plain.bounded);
    }

    /** A two-dimensional subarray or darray, found by asking of each cell whether it belongs. */
    private Model array(Random random) {
        long[] sizes = random.longs(2, 1, 7).toArray();
        long[] starts = Arrays.stream(sizes).map(random::nextLong).toArray();
        long[] lengths = {random.nextLong(sizes[0] - starts[0] + 1), random.nextLong(sizes[1] - starts[1]) + 1};
        List<Distribution> grid = Arrays.stream(sizes)
                .mapToObj(size -> switch (random.nextInt(3)) {
                    case 0 -> Distribution.none(size);
                    case 1 -> Distribution.block(size, random.nextInt(1, 4));
                    default -> Distribution.cyclic(size, random.nextInt(1, 4), random.nextInt(1, 4));
                })
                .toList();
        int[] place = {
            random.nextInt(grid.get(0).processes()), random.nextInt(grid.get(1).processes())
        };
        boolean sub = random.nextBoolean();
        boolean rows = random.nextBoolean();
        List<Placed> items = new ArrayList<>();
        for (long cell = 0; cell < sizes[0] * sizes[1]; cell++) {
            long[] index = rows
                    ? new long[] {cell / sizes[1], cell % sizes[1]}
                    : new long[] {cell % sizes[0], cell / sizes[0]};
            if (IntStream.range(0, 2)
                    .allMatch(d -> sub
                            ? index[d] >= starts[d] && index[d] < starts[d] + lengths[d]
                            : index[d] / grid.get(d).blockLength() % grid.get(d).processes() == place[d])) {
                place(items, 1, cell * extent());
            }
        }
        Datatype.Order order = rows ? Datatype.Order.ROW_MAJOR : Datatype.Order.COLUMN_MAJOR;
        Datatype<?> derived = sub
                ? type.subarray(sizes, lengths, starts, order)
                : type.darray(place[0] * grid.get(1).processes() + place[1], grid, order);
        return new Model(derived, union(derived, items).entries, 0, sizes[0] * sizes[1] * extent(), true, true);
    }

    /** Returns where each packed byte of some items lies, relative to the first item's origin. */
    long[] addresses(int count, boolean swapped) {
        return LongStream.range(0, count)
                .flatMap(item -> entries.stream()
                        .flatMapToLong(entry -> LongStream.range(0, entry.size)
                                .map(i -> item * extent() + entry.offset + (swapped ? entry.size - 1 - i : i))))
                .toArray();
    }
}
