package io.tutti.records;

import io.tutti.Blocks;
import io.tutti.Communicator;
import io.tutti.buffer.Datatype;
import io.tutti.buffer.ObjectType;
import io.tutti.error.ErrorClass;
import io.tutti.internal.patterns.Checks;
import io.tutti.internal.patterns.CollectiveSteps;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Collective calls on a collection of which each rank has a part.
 *
 * <pre>{@code
 * particles = Records.on(world).exchange(particles, Particle.class, particle -> ownerOf(particle.x()));
 * }</pre>
 *
 * <p>Items are never null. A record whose components are all primitives travels as packed fields, and any other type as
 * objects, within the communicator's policy. Each call returns a new list of copies, and leaves its arguments as they
 * are. A call that fails on one rank throws on all, and the communicator stays usable.
 */
public final class Records {
    private final Communicator ranks;

    private Records(Communicator ranks) {
        this.ranks = ranks;
    }

    /** Returns the calls for these ranks. It is not collective, and needs no closing. */
    public static Records on(Communicator ranks) {
        return new Records(Checks.oneGroup(ranks));
    }

    /** Sends each item to the rank that a function names. Returns those that came, by sender and then in its order. */
    public <T> List<T> exchange(Collection<? extends T> items, Class<T> type, ToIntFunction<? super T> destination) {
        CollectiveSteps steps = new CollectiveSteps(ranks, "exchange");
        return move(steps, type, 0, own -> {
            Checks.present(destination, "destination");
            List<List<T>> parts = emptyParts();
            for (T item : Checks.present(items, "collection of items")) {
                int rank = destination.applyAsInt(Checks.present(item, "item"));
                if (rank < 0 || rank >= parts.size()) {
                    throw steps.error(
                            ErrorClass.RANK,
                            "%s is to go to rank %d, but the ranks are 0 to %d"
                                    .formatted(item, rank, parts.size() - 1));
                }
                parts.get(rank).add(item);
            }
            return parts;
        });
    }

    /** Returns the items of all ranks at the root, in rank order, and an empty list elsewhere. */
    public <T> List<T> gather(Collection<? extends T> items, Class<T> type, int root) {
        return move(new CollectiveSteps(ranks, "gather"), type, root, own -> {
            List<List<T>> parts = emptyParts();
            parts.set(root, copyOf(items));
            return parts;
        });
    }

    /**
     * Cuts the root's items into one run for each rank, in order, and returns this rank's. Their sizes differ by at
     * most one. Other ranks than the root ignore {@code items}.
     */
    public <T> List<T> scatter(@Nullable Collection<? extends T> items, Class<T> type, int root) {
        return move(new CollectiveSteps(ranks, "scatter"), type, root, own -> {
            List<T> all = own.rank() == root ? copyOf(items) : List.of();
            return cut(
                    all,
                    IntStream.rangeClosed(0, own.size())
                            .map(rank -> (int) Shares.start(all.size(), rank, own.size()))
                            .toArray());
        });
    }

    /**
     * Sorts the items of all ranks, and returns this rank's run of the outcome: rank 0 gets the least. The sizes differ
     * by at most one, however many items are equal. Equal items keep their order, by rank and then by position.
     *
     * @param order the same on all ranks
     */
    public <T> List<T> sort(Collection<? extends T> items, Class<T> type, Comparator<? super T> order) {
        CollectiveSteps steps = new CollectiveSteps(ranks, "sort");
        List<T> received = move(steps, type, 0, own -> {
            List<T> sorted = copyOf(items);
            sorted.sort(Checks.present(order, "comparator"));
            return cut(sorted, new SplitterSearch<>(own, sorted, type, order).findCuts());
        });
        // The list is one sorted run from each rank, which this merges.
        steps.run(() -> received.sort(order));
        return received;
    }

    /** Like {@link #readLines(Path, Charset)}, for UTF-8. */
    public List<String> readLines(Path path) {
        return readLines(path, StandardCharsets.UTF_8);
    }

    /**
     * Returns this rank's run of the lines of a file that all ranks see. The runs are in rank order, and have about
     * equally many bytes. A line ends with LF, CR LF, CR or the file. Neither those nor a byte order mark are returned.
     */
    public List<String> readLines(Path path, Charset charset) {
        return TextShare.read(ranks, path, charset);
    }

    /** Sends part i of a division to rank i. */
    private <T> List<T> move(
            CollectiveSteps steps, Class<T> type, int root, Function<Communicator, List<List<T>>> division) {
        steps.requireSame(() -> Checks.present(type, "class").getName()
                + packingOf(type).map(PackedRecord::toString).orElse("") + " and the root " + Checks.root(ranks, root));
        return steps.communicate(own -> {
            List<List<T>> parts = division.apply(own);
            Optional<PackedRecord<T>> packing = packingOf(type);
            if (packing.isPresent()) {
                Blocks packed =
                        Blocks.of(parts.stream().map(packing.get()::pack).toList());
                return packing.get()
                        .unpack(own.alltoallVarying(packed, Datatype.BYTE).data());
            }
            List<T> received = new ArrayList<>();
            own.alltoallObjectsAs(parts, ObjectType.listOf(type)).forEach(received::addAll);
            return received;
        });
    }

    /** A program that has given a codec for the type means it to be used. */
    private <T> Optional<PackedRecord<T>> packingOf(Class<T> type) {
        boolean hasCodec = ranks.objectPolicy().codecs().keySet().stream().anyMatch(key -> key.isAssignableFrom(type));
        return hasCodec ? Optional.empty() : PackedRecord.of(type);
    }

    private <T> List<List<T>> emptyParts() {
        List<List<T>> parts = new ArrayList<>();
        for (int rank = 0; rank < ranks.size(); rank++) {
            parts.add(new ArrayList<>());
        }
        return parts;
    }

    private static <T> List<T> copyOf(@Nullable Collection<? extends T> items) {
        List<T> copy = new ArrayList<>(Checks.present(items, "collection of items"));
        copy.forEach(item -> Checks.present(item, "item"));
        return copy;
    }

    private static <T> List<List<T>> cut(List<T> items, int[] cuts) {
        return IntStream.range(1, cuts.length)
                .mapToObj(i -> items.subList(cuts[i - 1], cuts[i]))
                .toList();
    }
}
