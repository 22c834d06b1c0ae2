package io.tutti.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The small samples, as jobs of one rank. */
class AloneTest {

    private static String outputOf(Consumer<String[]> main) {
        PrintStream original = System.out;
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setOut(new PrintStream(captured, true, UTF_8));
        try {
            main.accept(new String[0]);
        } finally {
            System.setOut(original);
        }
        return captured.toString(UTF_8);
    }

    @Test
    void eachGivesItsAnswer() {
        assertThat(outputOf(Hello::main)).startsWith("Hello from rank 0 of 1 on ");
        assertThat(outputOf(Ring::main)).startsWith("the token made 10 hops");
        assertThat(outputOf(Pi::main)).startsWith("pi is about 3.1415926536,");
        assertThat(outputOf(args -> EventStream.main(new String[] {"200001"})).lines())
                .endsWith("verified 200001 events");
    }

    @Test
    void thoseWithArgumentsGiveTheirUsage() {
        assertThat(outputOf(args -> SampleSort.main(new String[] {"--help"}))).startsWith("usage: sort [KEYS]");
        assertThatThrownBy(() -> HashTable.main(new String[] {"many"}))
                .hasMessageContainingAll("'many' is not a number from 1", "usage: hashtable");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --size abc       | --size must be from 1 to 32768, not 'abc'
            --every 0        | --every must be from 1 to 2147483647, not '0'
            --tolerance warm | --tolerance must be a number, not 'warm'
            --steps 5 --png  | --png needs a value
            --colour red     | unknown option --colour
            """)
    void heatNamesWhatIsWrongWithItsOptions(String line, String problem) {
        assertThatThrownBy(() -> new HeatOptions(line.split(" "))).hasMessage(problem);
    }
}
