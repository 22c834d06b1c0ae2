package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Mpi;
import java.nio.file.Files;
import java.util.stream.Stream;
import javax.management.MBeanServerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsJobsTest extends Jobs {
    public static final class Show {
        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                Stream.of(args).map(mpi.tools()::controlVariable).forEach(System.out::println);
                System.out.println("MBean servers: "
                        + MBeanServerFactory.findMBeanServer(null).size());
            }
        }
    }

    @Test
    void aRankGetsEachSourceInItsOrder() throws Exception {
        Files.writeString(
                directory.resolve("host.conf"), "pekko.x = ${unknown}\ntutti { deadlock-after = 1m, deadline = 1m }");
        Files.writeString(directory.resolve("job.conf"), "deadline = 2m, join-deadline = 2m");
        environment.put("TUTTI_JOIN_DEADLINE", "3m");
        environment.put("TUTTI_BUFFERED_SEND_LIMIT", "3M");

        Running job = run(
                "-n 1 -J -Dconfig.file=host.conf --settings job.conf --set buffered-send-limit=4M",
                Show.class,
                "deadlock-after",
                "deadline",
                "join-deadline",
                "buffered-send-limit",
                "settings-file");

        // A rank that is told of no file can run on a host that lacks it.
        assertThat(job.finish().cleanOutput())
                .containsExactly(
                        "deadlock-after=1m",
                        "deadline=2m",
                        "join-deadline=3m",
                        "buffered-send-limit=4M",
                        "settings-file=",
                        "MBean servers: 0");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--settings job.conf   | job.conf: 1: 'dedline' is not a setting; the nearest is 'deadline'",
                "-env TUTTI_PORT 1     | TUTTI_PORT is not a setting; the nearest is TUTTI_PORTS",
                "-J 1:-Dtutti.jmx=yes  | tutti.jmx cannot be 'yes': expected auto, on or off"
            })
    void theLauncherRefusesAMistakeBeforeAnyRankStarts(String options, String message) throws Exception {
        Files.writeString(directory.resolve("job.conf"), "dedline = 2m");

        assertThat(run("-n 2 " + options, Show.class).finish().failure(2)).isEqualTo("tutti: " + message + "\n");
    }

    @Test
    void infoSaysWhereAValueComesFrom() throws Exception {
        environment.put("TUTTI_DEADLOCK", "abort");

        assertThat(tutti("info settings").finish().cleanOutput())
                .contains("deadlock = \"abort\"  (TUTTI_DEADLOCK)", "deadline = \"60s\"  (default)");
    }
}
