package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class CollectiveJobsTest extends Jobs {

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
}
