package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The sample service, whose members are processes. It checks its own counts in every round. */
@Tag("cluster")
class ServiceTest extends Jobs {
    private static final Pattern CHANGE = Pattern.compile(
            "member (\\d of \\d): of 1200 keys, (\\d+) moved and (\\d+) were rebuilt, after (\\d+) requests");

    private String address;

    private Running member() throws IOException {
        return start(List.of(
                JAVA,
                "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
                "-Dsun.misc.unsafe.memory.access=allow",
                "-cp",
                launcherClassPath(),
                "io.tutti.samples.Service",
                address));
    }

    /** Waits for a member's n-th line, and returns its numbers: the keys moved and rebuilt, and the requests. */
    private static List<Integer> change(Running member, int line, String place) throws Exception {
        String text = member.awaitLines(line).get(line - 1);
        assertThat(text).matches(CHANGE);
        MatchResult match = CHANGE.matcher(text).results().findFirst().orElseThrow();
        assertThat(match.group(1)).isEqualTo(place);
        return List.of(2, 3, 4).stream()
                .map(group -> Integer.valueOf(match.group(group)))
                .toList();
    }

    @Test
    void isScaledFromTwoToThreeAndHasItsFounderReplaced() throws Exception {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = "127.0.0.1:" + free.getLocalPort();
        }
        environment.put("SERVICE_SECRET", "open sesame");
        Running founder = member();
        change(founder, 1, "0 of 1");
        Running second = member();
        change(second, 1, "1 of 2");

        Running third = member();
        List<Integer> scaled = change(third, 1, "2 of 3");
        assertThat(scaled.get(0)).as("keys moved").isBetween(300, 500);
        assertThat(scaled.get(1)).as("keys rebuilt").isZero();

        change(second, 2, "1 of 3");
        founder.process().destroyForcibly();
        Running restarted = member();
        assertThat(change(restarted, 1, "2 of 3").get(2)).as("requests").isGreaterThan(scaled.get(2));

        second.process().destroy();
        assertThat(change(restarted, 2, "1 of 2").get(0)).as("keys moved").isZero();
        for (Running member : List.of(second, third, restarted)) {
            member.process().destroy();
            assertThat(member.finish().err()).doesNotContain("Exception", "WARNING: rank");
        }
    }
}
