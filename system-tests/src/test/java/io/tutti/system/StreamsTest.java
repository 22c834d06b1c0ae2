package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Standard input and output, with shells for ranks. */
class StreamsTest extends Jobs {

    @Test
    void linesWrittenInPiecesArriveWhole() throws Exception {
        String script = """
                i=0
                while [ $((i += 1)) -le 300 ]; do
                  printf "<$TUTTI_RANK"; printf %09000d $TUTTI_RANK; echo "$TUTTI_RANK>"
                done
                printf "end of $TUTTI_RANK"
                """;
        List<String> lines = tutti("run -n 3 sh -c", script).finish().cleanOutput();

        assertThat(lines).hasSize(3 * 301).allMatch(line -> line.matches("<(\\d)0{8999}\\1\\1>|end of \\d"));
    }

    @Test
    void rankZeroPromptsAndAloneReadsTheInput() throws Exception {
        String script = "[ $TUTTI_RANK = 0 ] && printf 'name? '; echo \"$TUTTI_RANK read [$(cat)]\" >&2";
        Running job = tutti("run -n 2 sh -c", script);
        assertThat(job.awaitLines(1)).containsExactly("name? ");

        Running.Result result = job.type("Ada").finish();

        assertThat(result.status()).isZero();
        assertThat(result.err().lines()).containsExactlyInAnyOrder("0 read [Ada]", "1 read []");
    }
}
