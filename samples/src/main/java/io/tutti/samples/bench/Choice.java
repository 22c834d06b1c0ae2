package io.tutti.samples.bench;

import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A case as the user has named it: {@code latency}, or with a size of its own {@code latency:64K}. */
record Choice(Case measured, List<Integer> ownSizes) {

    List<Integer> sizesOr(List<Integer> commonSizes) {
        if (!measured.isSized()) {
            return List.of(0);
        }
        return ownSizes.isEmpty() ? commonSizes : ownSizes;
    }

    /** Reads a choice. */
    static final class Converter implements ITypeConverter<Choice> {
        @Override
        public Choice convert(String text) {
            String[] parts = text.split(":", 2);
            Case measured = Stream.of(Case.values())
                    .filter(each -> each.toString().equalsIgnoreCase(parts[0]))
                    .findFirst()
                    .orElseThrow(() -> new TypeConversionException(
                            "'" + parts[0] + "' is not one of " + String.join(", ", new Names())));
            return new Choice(measured, parts.length == 1 ? List.of() : List.of(new Bench.Size().convert(parts[1])));
        }
    }

    /** The names of the cases, for the help page. */
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.of(Case.values()).map(Case::toString).iterator();
        }
    }
}
