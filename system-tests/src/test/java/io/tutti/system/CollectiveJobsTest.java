package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class CollectiveJobsTest extends Jobs {

    @Test
    void everyListedIdRunsOnRealProcessesWhenForced() throws Exception {
        List<String> listing = tutti("info algorithms").finish().cleanOutput();
        assertThat(listing)
                .filteredOn(line -> line.startsWith("MPI"))
                .hasSize(245)
                .allMatch(line -> line.contains(" needs "));
        Files.write(directory.resolve("ids"), listing);

        // An intercommunicator has no topology, and so no neighborhood collectives.
        assertThat(run("-n 4 --local-nodes 2", EveryAlgorithm.class, "ids")
                        .finish()
                        .cleanOutput())
                .isEqualTo(listing.stream()
                        .filter(line -> !line.matches(".*eighbor_.*_inter_.*"))
                        .toList());
    }

    @Test
    void tuneWritesRulesThatAJobAccepts() throws Exception {
        assertThat(tutti("tune -n 2 --collectives barrier,iallreduce --sizes 1K,8 --seconds 0")
                        .finish()
                        .cleanOutput())
                .map(line -> line.split(":| /")[0])
                .containsExactly(
                        "[1/3] barrier of 0 bytes",
                        "[2/3] iallreduce of 8 bytes",
                        "[3/3] iallreduce of 1024 bytes",
                        "To use the rules, set TUTTI_RULES to");
        assertThat(tutti("tune").finish().failure(2)).contains("tutti-rules.json exists; give --force");

        environment.put("TUTTI_RULES", "tutti-rules.json");
        assertThat(tutti("run -n 2 cg 31").finish().cleanOutput())
                .singleElement()
                .asString()
                .matches("cg: 31 x 31 cells, \\d+ iterations, .*: verified");
    }

    @Test
    void aBadRulesFileIsReportedOnce() throws Exception {
        Files.writeString(directory.resolve("bad.json"), "{\"tutti_rules\": 1,\n\"algorithms\": {\"colour=red\": {}}}");
        environment.put("TUTTI_RULES", "bad.json");

        assertThat(tutti("run -n 2 sort").finish().failure(2))
                .hasLineCount(1)
                .containsOnlyOnce("colour=red")
                .containsPattern("bad.json\\D+2");
    }

    @Test
    void sortChecksItself() throws Exception {
        assertThat(tutti("run -n 2 sort 10001").finish().cleanOutput())
                .singleElement()
                .asString()
                .matches("sort: 10001 keys, at most 5\\d{3} on a rank: verified");
    }

    @Test
    void wordcountCountsWordsThatStraddleSharesOnce() throws Exception {
        Files.writeString(directory.resolve("one.txt"), "\uFEFFThe extraordinarily cat,\r\nthe");
        Files.writeString(directory.resolve("two.txt"), "cat the ");
        Files.writeString(directory.resolve("empty.txt"), "");

        assertThat(tutti("run -n 2 wordcount one.txt two.txt empty.txt")
                        .finish()
                        .cleanOutput())
                .map(String::strip)
                .containsExactly("3 the", "2 cat", "1 extraordinarily", "wordcount: 6 words, 3 different: verified");
    }
}
