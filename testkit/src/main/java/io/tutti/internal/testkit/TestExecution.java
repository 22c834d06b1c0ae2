package io.tutti.internal.testkit;

import io.tutti.Mpi;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.function.Executable;

/** One test on one pool, from the making of its instances to its last {@code @AfterEach}. */
@SuppressWarnings("serial") // its lambdas go only to processes that its pool has started
final class TestExecution {

    private final ExtensionContext context;
    private final JobSpec spec;
    private final RankPool pool;
    private final boolean isNew;
    private final TimeLimits limits;
    private final List<Executable> restorations = new ArrayList<>();
    private boolean isOpen;
    private boolean isReady;
    private boolean closesFields;
    private volatile boolean keepsJob = true;
    private volatile boolean hasFailed;

    /** @param isDriven whether JUnit makes the calls, under its own time-outs */
    TestExecution(ExtensionContext context, JobSpec spec, boolean isDriven) {
        this.context = context;
        this.spec = spec;
        Optional<RankPool> idle = IdleRankPools.of(context).take(spec);
        isNew = idle.isEmpty();
        pool = idle.orElseGet(() -> new RankPool(spec));
        limits = new TimeLimits(context, isDriven);
    }

    void begin() throws Throwable {
        List<Fixture> fixtures = Fixtures.of(context, spec);
        if (spec.hasThreads()) {
            tag(() -> System.out, System::setOut);
            tag(() -> System.err, System::setErr);
        }
        if (isNew) {
            pool.start(context.getRequiredTestClass());
        }
        pool.become(spec);
        // Here a job is joined outside the test's own time.
        List<TestMethodCall> known =
                new ArrayList<>(List.of(new TestMethodCall(context.getRequiredTestMethod(), List.of())));
        fixtures.forEach(fixture -> known.add(fixture.constructor()));
        Worker.Order instantiation = worker -> worker.instantiate(fixtures);
        if (opensFor(known)) {
            pool.open(instantiation);
        } else {
            pool.run(instantiation, RankPool.DEADLINE);
        }
        isReady = true;
        closesFields = fixtures.stream()
                .anyMatch(fixture -> fixture.hasMocks()
                        || !Fixtures.autoClosed(fixture.type()).isEmpty());
    }

    private void tag(Supplier<PrintStream> stream, Consumer<PrintStream> setter) {
        PrintStream original = stream.get();
        PrintStream tagged = TaggedOutput.of(pool::rankOfCaller, original::println, original);
        setter.accept(tagged);
        restorations.add(() -> {
            if (tagged.equals(stream.get())) {
                setter.accept(original);
            }
        });
    }

    /** Whether these calls are the first of the test to need a job. */
    private boolean opensFor(List<TestMethodCall> calls) {
        // What a test does to the world itself, such as leaving a message unreceived, would outlast it.
        if (calls.stream().anyMatch(call -> call.takes(Mpi.class))) {
            keepsJob = false;
        }
        boolean opens = !isOpen && calls.stream().anyMatch(TestMethodCall::needsJob);
        isOpen |= opens;
        return opens;
    }

    /** Calls a method on each rank's instance of {@code type}. */
    void invoke(Class<?> type, TestMethodCall call) throws Throwable {
        boolean isAftermath = hasFailed;
        try {
            // Set beforehand, since after a time-out JUnit goes on without waiting for this thread.
            hasFailed = true;
            if (opensFor(List.of(call))) {
                pool.open(worker -> {});
            }
            boolean isTest = call.target().equals(context.getRequiredTestMethod());
            pool.run(
                    isTest ? worker -> worker.invokeTest(type, call) : worker -> worker.invoke(type, call),
                    limits.of(call.target()));
            hasFailed = isAftermath;
        } catch (Throwable thrown) {
            // An @AfterEach that finds the job ended would turn an unmet assumption into a failure.
            if (!isAftermath || !Failures.isFollowOn(thrown)) {
                throw thrown;
            }
        }
    }

    /** Adds to JUnit's own time-out where the ranks were. */
    Throwable explain(Throwable thrown) {
        return thrown instanceof TimeoutException
                ? pool.lastInterruption()
                        .<Throwable>map(diagnosis -> diagnosis.after(String.valueOf(thrown.getMessage())))
                        .orElse(thrown)
                : thrown;
    }

    void end() {
        List<Executable> steps = new ArrayList<>();
        steps.add(() -> {
            if (isReady && closesFields) {
                pool.run(Worker::closeFields, RankPool.DEADLINE);
            }
        });
        steps.add(() -> IdleRankPools.of(context).release(pool, () -> pool.endTest(keepsJob && !hasFailed) && isReady));
        steps.addAll(restorations);
        Failures.runAll(steps);
    }
}
