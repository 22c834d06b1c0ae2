package io.tutti.internal.control.protocol;

import io.tutti.internal.control.protocol.ControlMessage.Kind;
import java.time.Duration;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One node's part in giving every rank the <i>card</i> of every rank: a text, such as its addresses. */
final class CardExchange {
    private static final BitSet NONE_GONE = new BitSet();

    private final int self;
    private final Topology topology;
    private final @Nullable Duration deadline;
    private final Effects effects;
    private final Consumer<String> onOverdue;
    private final SortedMap<Integer, String> cards = new TreeMap<>();

    /** Those that have sent cards, and so wait for all. */
    private final Set<Integer> children = new LinkedHashSet<>();

    private int rounds;
    private boolean isUnderWay;

    CardExchange(
            int self, Topology topology, @Nullable Duration deadline, Effects effects, Consumer<String> onOverdue) {
        this.self = self;
        this.topology = topology;
        this.deadline = deadline;
        this.effects = effects;
        this.onOverdue = onOverdue;
    }

    boolean isUnderWay() {
        return isUnderWay;
    }

    /** Takes this node's own card, or those of a child's subtree. */
    void collect(int first, List<String> some) {
        if (first != self
                && (topology.parent(Objects.checkIndex(first, topology.size()), NONE_GONE) != self
                        || some.size() != topology.subtreeSize(first))) {
            throw new IllegalArgumentException(some.size() + " cards from rank " + first + " on are no child's");
        }
        if (!isUnderWay && deadline != null) {
            int round = rounds;
            effects.schedule(deadline, () -> nameTheAbsent(round, deadline));
        }
        isUnderWay = true;
        if (first != self) {
            children.add(first);
        }
        for (int i = 0; i < some.size(); i++) {
            cards.put(first + i, some.get(i));
        }
        if (cards.size() == topology.subtreeSize(self)) {
            int parent = topology.parent(self, NONE_GONE);
            if (parent == Topology.NONE) {
                distribute(List.copyOf(cards.values()));
            } else {
                effects.send(parent, ControlMessage.of(Kind.CARDS, self, List.copyOf(cards.values())));
            }
        }
    }

    void distribute(List<String> all) {
        if (all.size() != topology.size()) {
            throw new IllegalArgumentException(all.size() + " cards are not those of " + topology.size() + " ranks");
        }
        ControlMessage message = ControlMessage.of(Kind.ALL_CARDS, 0, all);
        children.forEach(child -> effects.send(child, message));
        children.clear();
        cards.clear();
        rounds++;
        isUnderWay = false;
        effects.onExchanged(message.texts());
    }

    void withdraw(int rank) {
        children.remove(rank);
        cards.remove(rank);
    }

    private void nameTheAbsent(int round, Duration waited) {
        int first = Math.max(self, 0);
        List<Integer> absent = IntStream.range(first, first + topology.subtreeSize(self))
                .filter(rank -> !cards.containsKey(rank))
                .boxed()
                .toList();
        if (round == rounds && !absent.isEmpty()) {
            onOverdue.accept(JoinRequest.neverCame(absent, topology.size()) + " " + JoinRequest.within(waited));
        }
    }
}
