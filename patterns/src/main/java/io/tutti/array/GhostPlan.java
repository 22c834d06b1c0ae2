package io.tutti.array;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * The messages of one rank's exchange. Each piece of a ghost layer comes straight from its owner, however far that is,
 * so all can travel at once. Two ranks list the pieces between them in the same order.
 */
final class GhostPlan {
    record Piece(int peer, Box cells) {}

    /** Along one dimension, a run of a block and its ghosts that has one owner. Both are coordinates of the grid. */
    private record Segment(int owner, int source, int receiver, int target, int length, boolean isGhost) {}

    private final ArrayLayout layout;
    private final int rank;
    private final List<List<Segment>> incoming = new ArrayList<>();
    private final List<List<Segment>> outgoing = new ArrayList<>();

    GhostPlan(ArrayLayout layout, int rank) {
        this.layout = layout;
        this.rank = rank;
        if (layout.blockOf(rank).isEmpty()) {
            return;
        }
        int[] place = layout.grid().coordinatesOf(rank);
        for (int d = 0; d < place.length; d++) {
            int dimension = d;
            incoming.add(segmentsOf(d, place[d]));
            outgoing.add(IntStream.range(0, layout.grid().extent(d))
                    .mapToObj(receiver -> segmentsOf(dimension, receiver))
                    .flatMap(List::stream)
                    .filter(segment -> segment.owner == place[dimension])
                    .toList());
        }
    }

    List<Piece> receives() {
        return piecesOf(incoming, Segment::owner, Segment::target);
    }

    List<Piece> sends() {
        return piecesOf(outgoing, Segment::receiver, Segment::source);
    }

    private List<Segment> segmentsOf(int dimension, int receiver) {
        int start = layout.startOf(dimension, receiver);
        int end = layout.startOf(dimension, receiver + 1);
        int width = start == end ? 0 : layout.ghostWidth(dimension);
        boolean isPeriodic = layout.grid().isPeriodic(dimension);
        int limit = isPeriodic ? end + width : Math.min(end + width, layout.extent(dimension));
        List<Segment> segments = new ArrayList<>();
        for (int target = isPeriodic ? start - width : Math.max(0, start - width); target < limit; ) {
            int source = Math.floorMod(target, layout.extent(dimension));
            int owner = layout.coordinateOf(dimension, source);
            int length = Math.min(layout.startOf(dimension, owner + 1) - source, limit - target);
            segments.add(new Segment(owner, source, receiver, target, length, target != start));
            target += length;
        }
        return segments;
    }

    /** A piece has one segment in each dimension. */
    private List<Piece> piecesOf(
            List<List<Segment>> choices, ToIntFunction<Segment> peer, ToIntFunction<Segment> start) {
        int mostGhosts = layout.stencil() == Stencil.STAR ? 1 : layout.dimensions();
        List<List<Segment>> paths = List.of(List.of());
        for (List<Segment> choice : choices) {
            paths = paths.stream()
                    .flatMap(path -> choice.stream().map(segment -> extended(path, segment)))
                    .filter(path -> ghostsOf(path) <= mostGhosts)
                    .toList();
        }
        return paths.stream()
                .filter(path -> ghostsOf(path) > 0)
                .map(path -> new Piece(
                        layout.grid().rankAt(path.stream().mapToInt(peer).toArray()),
                        new Box(
                                path.size(),
                                d -> start.applyAsInt(path.get(d)),
                                d -> start.applyAsInt(path.get(d)) + path.get(d).length)))
                // A rank copies its own pieces last, while the others travel.
                .sorted(Comparator.comparing(piece -> piece.peer == rank))
                .toList();
    }

    private static List<Segment> extended(List<Segment> path, Segment segment) {
        List<Segment> longer = new ArrayList<>(path);
        longer.add(segment);
        return longer;
    }

    private static long ghostsOf(List<Segment> path) {
        return path.stream().filter(Segment::isGhost).count();
    }
}
