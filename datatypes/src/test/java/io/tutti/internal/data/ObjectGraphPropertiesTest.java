package io.tutti.internal.data;

import static io.tutti.internal.data.Copies.copy;
import static io.tutti.internal.data.Copies.copyAsAdvised;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import io.tutti.error.MpiException;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

/** Any graph of objects arrives with the same shape and with sets that find their elements, or is refused. */
class ObjectGraphPropertiesTest {
    /** Its hash code needs an array, which a cycle may not have let arrive yet. */
    abstract static class Node {
        abstract int[] key();

        abstract Collection<Object> links();

        @Override
        public boolean equals(Object other) {
            return other instanceof Node node && Arrays.equals(key(), node.key());
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(key());
        }
    }

    static class Plain extends Node {
        final Collection<Object> edges;
        final int[] key;

        Plain(int[] key, Collection<Object> edges) {
            this.key = key;
            this.edges = edges;
        }

        @Override
        int[] key() {
            return key;
        }

        @Override
        Collection<Object> links() {
            return edges;
        }
    }

    static final class Replaced extends Plain implements Serializable {
        Replaced(int[] key, Collection<Object> edges) {
            super(key, edges);
        }

        private Object writeReplace() {
            return new StandIn(key, edges);
        }
    }

    record StandIn(int[] key, Collection<Object> edges) implements Serializable {
        private Object readResolve() {
            return new Replaced(key, edges);
        }
    }

    static final class Resolved extends Plain implements Serializable {
        Resolved(int[] key, Collection<Object> edges) {
            super(key, edges);
        }

        private Object readResolve() {
            return new Resolved(key, edges);
        }
    }

    static class Custom extends Node implements Serializable {
        transient Collection<Object> edges;
        transient int[] key;

        @Override
        int[] key() {
            return key;
        }

        @Override
        Collection<Object> links() {
            return edges;
        }

        public void writeExternal(ObjectOutput out) throws IOException {
            out.writeObject(edges);
            out.writeObject(key);
        }

        @SuppressWarnings("unchecked")
        public void readExternal(ObjectInput in) throws IOException, ClassNotFoundException {
            edges = (Collection<Object>) in.readObject();
            key = (int[]) in.readObject();
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            writeExternal(out);
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            readExternal(in);
        }
    }

    static final class External extends Custom implements Externalizable {}

    record Box(Object content) {}

    static final class OwnSet extends LinkedHashSet<Object> {}

    @Property(tries = 1500, seed = "16180")
    void aGraphKeepsItsShapeOrIsRefusedForACycle(@ForAll long seed, @ForAll boolean isCyclic) {
        Node root = graph(new Random(seed), isCyclic);
        String outcome = isCyclic ? "cyclic" : "acyclic";
        try {
            assertSameShape(root, copyAsAdvised(root), new IdentityHashMap<>());
        } catch (MpiException refusal) {
            assertThat(isCyclic).as("refused: %s", refusal).isTrue();
            assertThat(refusal).hasMessageContaining("cycle");
            outcome = "refused";
        }
        Statistics.collect(outcome);
        Statistics.coverage(outcomes -> outcomes.check("cyclic").percentage(share -> share > 20));
    }

    private static Node graph(Random random, boolean isCyclic) {
        List<Node> nodes = IntStream.range(0, 2 + random.nextInt(7))
                .mapToObj(id -> node(random, id))
                .toList();
        for (int from = 0; from < nodes.size() - (isCyclic ? 0 : 1); from++) {
            for (int left = random.nextInt(4); left > 0; left--) {
                Node to = nodes.get(random.nextInt(isCyclic ? 0 : from + 1, nodes.size()));
                nodes.get(from)
                        .links()
                        .add(
                                switch (random.nextInt(12)) {
                                    case 0 -> new Box(to);
                                    case 1 -> ImmutableList.of(to, "text");
                                    case 2 -> List.of(to);
                                    case 3 -> new Object[] {to, null, random.nextLong()};
                                    case 4 -> Optional.of(to);
                                    default -> to;
                                });
            }
        }
        return nodes.get(0);
    }

    private static Node node(Random random, int id) {
        int[] key = {id};
        Collection<Object> edges =
                switch (random.nextInt(5)) {
                    case 0 -> new ArrayList<>();
                    case 1 -> new ArrayDeque<>();
                    case 2 -> new OwnSet();
                    default -> new LinkedHashSet<>();
                };
        int kind = random.nextInt(10);
        if (kind < 4) {
            Custom custom = kind < 2 ? new Custom() : new External();
            custom.key = key;
            custom.edges = edges;
            return custom;
        }
        return kind == 4 ? new Replaced(key, edges) : kind == 5 ? new Resolved(key, edges) : new Plain(key, edges);
    }

    private static void assertSameShape(Object sent, Object copy, Map<Object, Object> copies) {
        List<?> parts = partsOf(sent);
        if (parts == null) {
            assertThat(copy).isEqualTo(sent);
        } else if (copies.containsKey(sent)) {
            assertThat(copy == copies.get(sent))
                    .as("a shared object stays shared")
                    .isTrue();
        } else {
            copies.put(sent, copy);
            assertThat(sent instanceof List ? copy instanceof List : copy.getClass() == sent.getClass())
                    .isTrue();
            List<?> copiedParts = partsOf(copy);
            assertThat(copiedParts.size()).isEqualTo(parts.size());
            assertThat(!(copy instanceof Set<?> set) || set.containsAll(copiedParts))
                    .as("a set finds its elements")
                    .isTrue();
            for (int i = 0; i < parts.size(); i++) {
                assertSameShape(parts.get(i), copiedParts.get(i), copies);
            }
        }
    }

    /** Returns null for a value without parts. */
    private static List<?> partsOf(Object object) {
        if (object instanceof Node node) {
            return List.of(node.key(), node.links());
        }
        if (object instanceof Box box) {
            return List.of(box.content);
        }
        if (object instanceof Optional<?> optional) {
            return optional.stream().toList();
        }
        if (object instanceof Object[] array) {
            return Arrays.asList(array);
        }
        return object instanceof Collection<?> elements ? new ArrayList<>(elements) : null;
    }
}
