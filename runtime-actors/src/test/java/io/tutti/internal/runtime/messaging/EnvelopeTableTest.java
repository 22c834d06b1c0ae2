package io.tutti.internal.runtime.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class EnvelopeTableTest {

    private record Item(int key, int serial) {}

    @Property(tries = 30, seed = "1")
    void behavesLikeAListThatIsSearchedFromTheFront(@ForAll long seed) {
        Random random = new Random(seed);
        EnvelopeTable<Item> table = new EnvelopeTable<>();
        Map<Item, EnvelopeTable.Place<Item>> model = new LinkedHashMap<>();
        for (int serial = 0; serial < 1000; serial++) {
            int key = random.nextInt(300);
            if (model.isEmpty() || random.nextInt(3) > 0) {
                Item item = new Item(key, serial);
                model.put(item, new EnvelopeTable.Place<>(item));
                table.add(key % 3, key / 3 % 10 - 1, key / 30 - 1, model.get(item));
            } else {
                table.remove(model.remove(List.copyOf(model.keySet()).get(random.nextInt(model.size()))));
            }
            assertThat(table.oldest(key % 3, key / 3 % 10 - 1, key / 30 - 1))
                    .isEqualTo(model.keySet().stream()
                            .filter(item -> item.key() == key)
                            .findFirst()
                            .orElse(null));
        }
        assertThat(new HashSet<>(table.items())).isEqualTo(model.keySet());
    }
}
