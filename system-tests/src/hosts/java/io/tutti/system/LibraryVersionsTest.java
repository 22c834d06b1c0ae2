package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.system.host.EveryLink;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ordinary artifacts, behind a host's own versions of their libraries. */
class LibraryVersionsTest extends PackagedJobs {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            scala-library-2.12.20  | Scala 2.12.20: it needs 2.13
            aeron-all-1.44.1       | Aeron 1.44.1: it needs 1.49.x
            aeron-all-1.51.0       | Aeron 1.51.0: it needs 1.49.x
            agrona-1.23.1          | Agrona 1.23.1: it needs 2.2 or later
            jackson-core-2.12.7    | Jackson 2.12.7: it needs 2.13 or later
            pekko-actor_2.13-1.1.5 | pekko-actor 1.1.5 beside pekko-actor-typed 1.7.0: it needs one version of both
            pekko-actor_3-1.1.5    | pekko-actor 1.1.5 beside pekko-actor-typed 1.7.0: it needs one version of both
            """)
    void anUnsupportedOneIsNamed(String jar, String complaint) throws Exception {
        assertThat(host(EveryLink.class, others(jar) + ":" + ordinary("")).failure(1))
                .startsWith("Exception in thread \"main\" io.tutti.error.MpiException: Tutti cannot run on " + complaint
                        + ", so depend on io.tutti:tutti-shaded, which has its own libraries\n");
    }

    @ParameterizedTest
    @CsvSource({"pekko-actor_2.13-1.1.5 pekko-actor-typed_2.13-1.1.5, pekko", "agrona-2.6.0, agrona"})
    void aSupportedOneServes(String jars, String replaced) throws Exception {
        assertThat(host(EveryLink.class, others(jars) + ":" + ordinary("(?!" + replaced + ")"))
                        .cleanOutput())
                .isEqualTo(EveryLink.OUTPUT);
    }
}
