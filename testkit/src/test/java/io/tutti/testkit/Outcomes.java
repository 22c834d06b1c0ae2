package io.tutti.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestExecutionResult.Status;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Event;

/** What JUnit reports for a class of tests, some of which are meant to fail. */
record Outcomes(List<Event> events, List<String> output) {
    /** The condition that keeps such a class from running by itself. */
    static final String IS_WATCHED = "io.tutti.testkit.Outcomes#isWatched";

    static boolean isWatched(ExtensionContext context) {
        return context.getConfigurationParameter(IS_WATCHED).isPresent();
    }

    static Outcomes of(Class<?> tests) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        PrintStream original = System.out;
        System.setOut(new PrintStream(output, true, Charset.defaultCharset()));
        try {
            List<Event> events = EngineTestKit.engine("junit-jupiter")
                    .configurationParameter(IS_WATCHED, "true")
                    .configurationParameter(
                            "junit.jupiter.testmethod.order.default", "org.junit.jupiter.api.MethodOrderer$MethodName")
                    .selectors(selectClass(tests))
                    .execute()
                    .allEvents()
                    .finished()
                    .list();
            return new Outcomes(
                    events, output.toString(Charset.defaultCharset()).lines().toList());
        } finally {
            System.setOut(original);
        }
    }

    private Stream<TestExecutionResult> results(String method) {
        return events.stream()
                .filter(event -> event.getTestDescriptor().getSource().orElse(null) instanceof MethodSource source
                        && source.getMethodName().equals(method))
                .map(event -> event.getRequiredPayload(TestExecutionResult.class));
    }

    void assertPassed(String method) {
        assertThat(results(method)).isNotEmpty().allSatisfy(result -> {
            if (result.getStatus() != Status.SUCCESSFUL) {
                throw new AssertionError(method, result.getThrowable().orElse(null));
            }
        });
    }

    Throwable failure(String method) {
        return thrown(method, Status.FAILED);
    }

    Throwable thrown(String method, Status status) {
        List<TestExecutionResult> bad = results(method)
                .filter(result -> result.getStatus() != Status.SUCCESSFUL)
                .toList();
        assertThat(bad).as(method).singleElement().matches(result -> result.getStatus() == status, status.name());
        return bad.get(0).getThrowable().orElseThrow();
    }
}
