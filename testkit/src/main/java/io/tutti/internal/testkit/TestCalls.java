package io.tutti.internal.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.function.Executable;

/**
 * The calls that make up one of JUnit's tests. JUnit cannot multiply one template by another, so where a {@code
 * ParameterizedTest} or a plain test has several rank counts, it drives the first and the calls are replayed for the
 * rest.
 */
final class TestCalls {
    /** @param isCleanUp whether it is made even after a failure */
    record Step(Class<?> type, TestMethodCall call, boolean isCleanUp) {}

    private final List<Step> steps = new CopyOnWriteArrayList<>();
    private final ExtensionContext context;
    private final List<JobSpec> shapes;
    private final TestExecution first;

    TestCalls(ExtensionContext context, List<JobSpec> shapes) {
        this.context = context;
        this.shapes = shapes;
        first = new TestExecution(context, shapes.get(0), true);
    }

    void begin() {
        Failures.runAll(List.of(first::begin));
    }

    void invoke(Step step) throws Throwable {
        steps.add(step);
        first.invoke(step.type(), step.call());
    }

    Throwable explain(Throwable thrown) {
        return first.explain(thrown);
    }

    void end() {
        first.end();
        if (context.getExecutionException().isEmpty()) {
            shapes.stream().skip(1).forEach(this::replay);
        }
    }

    private void replay(JobSpec spec) {
        TestExecution execution = new TestExecution(context, spec, false);
        List<Executable> parts = new ArrayList<>();
        parts.add(() -> {
            execution.begin();
            for (Step step : steps) {
                if (!step.isCleanUp()) {
                    execution.invoke(step.type(), step.call());
                }
            }
        });
        steps.stream()
                .filter(Step::isCleanUp)
                .forEach(step -> parts.add(() -> execution.invoke(step.type(), step.call())));
        parts.add(execution::end);
        Failures.runAll(parts);
    }
}
