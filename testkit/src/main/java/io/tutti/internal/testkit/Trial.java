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

/** One test on one crew, from the making of its instances to its last {@code @AfterEach}. */
@SuppressWarnings("serial") // its lambdas go only to processes that its crew has started
final class Trial {

    private final ExtensionContext context;
    private final Shape shape;
    private final Crew crew;
    private final boolean isNew;
    private final TimeLimits limits;
    private final List<Executable> restorations = new ArrayList<>();
    private boolean isOpen;
    private boolean isReady;
    private boolean closesFields;
    private volatile boolean keepsJob = true;
    private volatile boolean hasFailed;

    /** @param isDriven whether JUnit makes the calls, under its own time-outs */
    Trial(ExtensionContext context, Shape shape, boolean isDriven) {
        this.context = context;
        this.shape = shape;
        Optional<Crew> idle = Crews.of(context).take(shape);
        isNew = idle.isEmpty();
        crew = idle.orElseGet(() -> new Crew(shape));
        limits = new TimeLimits(context, isDriven);
    }

    void begin() throws Throwable {
        List<Fixture> fixtures = Fixtures.of(context, shape);
        if (shape.hasThreads()) {
            tag(() -> System.out, System::setOut);
            tag(() -> System.err, System::setErr);
        }
        if (isNew) {
            crew.start(context.getRequiredTestClass());
        }
        crew.become(shape);
        // Here a job is joined outside the test's own time.
        List<Call> known = new ArrayList<>(List.of(new Call(context.getRequiredTestMethod(), List.of())));
        fixtures.forEach(fixture -> known.add(fixture.constructor()));
        Worker.Order instantiation = worker -> worker.instantiate(fixtures);
        if (opensFor(known)) {
            crew.open(instantiation);
        } else {
            crew.run(instantiation, Crew.DEADLINE);
        }
        isReady = true;
        closesFields = fixtures.stream()
                .anyMatch(fixture -> !Fixtures.autoClosed(fixture.type()).isEmpty());
    }

    private void tag(Supplier<PrintStream> stream, Consumer<PrintStream> setter) {
        PrintStream original = stream.get();
        PrintStream tagged = TaggedOutput.of(crew::rankOfCaller, original::println, original);
        setter.accept(tagged);
        restorations.add(() -> {
            if (tagged.equals(stream.get())) {
                setter.accept(original);
            }
        });
    }

    /** Whether these calls are the first of the test to need a job. */
    private boolean opensFor(List<Call> calls) {
        // What a test does to the world itself, such as leaving a message unreceived, would outlast it.
        if (calls.stream().anyMatch(call -> call.takes(Mpi.class))) {
            keepsJob = false;
        }
        boolean opens = !isOpen && calls.stream().anyMatch(Call::needsJob);
        isOpen |= opens;
        return opens;
    }

    /** Calls a method on each rank's instance of {@code type}. */
    void invoke(Class<?> type, Call call) throws Throwable {
        boolean isAftermath = hasFailed;
        try {
            // Set beforehand, since after a time-out JUnit goes on without waiting for this thread.
            hasFailed = true;
            if (opensFor(List.of(call))) {
                crew.open(worker -> {});
            }
            crew.run(worker -> worker.invoke(type, call), limits.of(call.target()));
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
                ? crew.lastInterruption()
                        .<Throwable>map(diagnosis -> diagnosis.after(String.valueOf(thrown.getMessage())))
                        .orElse(thrown)
                : thrown;
    }

    void end() {
        List<Executable> steps = new ArrayList<>();
        steps.add(() -> {
            if (isReady && closesFields) {
                crew.run(Worker::closeFields, Crew.DEADLINE);
            }
        });
        steps.add(() -> Crews.of(context).release(crew, () -> crew.endTest(keepsJob && !hasFailed) && isReady));
        steps.addAll(restorations);
        Failures.runAll(steps);
    }
}
