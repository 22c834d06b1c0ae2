package io.tutti.internal.testkit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingSupplier;

/** The crews of a test class and its nested classes that are between tests. */
final class Crews {
    private static final Namespace CLASSES = Namespace.create(Crews.class);

    private final Map<Shape, Deque<Crew>> idle = new HashMap<>();

    private interface Step {
        void take(Shape shape, Crew crew) throws Throwable;
    }

    /** JUnit closes it when a class has ended. */
    @SuppressWarnings("deprecation") // before 5.13, JUnit closes nothing but a CloseableResource
    private record Ending(Crews crews, Step step) implements AutoCloseable, ExtensionContext.Store.CloseableResource {
        @Override
        public void close() {
            List<Executable> steps = new ArrayList<>();
            crews.drain().forEach((shape, waiting) -> waiting.forEach(crew -> steps.add(() -> step.take(shape, crew))));
            Failures.runAll(steps);
        }
    }

    static Crews of(ExtensionContext context) {
        ExtensionContext parent = context.getParent().orElseThrow();
        Class<?> type = context.getRequiredTestClass();
        if (context.getTestMethod().isPresent()) {
            return of(parent);
        }
        boolean isOutermost = parent.getTestClass().isEmpty();
        Crews crews = isOutermost ? new Crews() : of(parent);
        Ending ending = new Ending(
                crews,
                isOutermost
                        ? (shape, crew) -> crew.disband()
                        : (shape, crew) -> crews.release(shape, crew, () -> {
                            crew.run(worker -> worker.finish(type), Crew.DEADLINE);
                            return true;
                        }));
        return context.getStore(CLASSES)
                .getOrComputeIfAbsent(context.getUniqueId(), id -> ending, Ending.class)
                .crews();
    }

    /** Tests that run at the same time get a crew each. */
    synchronized Optional<Crew> take(Shape shape) {
        return Optional.ofNullable(idle.get(shape)).map(Deque::poll);
    }

    /** Takes a last step with a crew. If that says so the crew serves again, and else it is disbanded. */
    void release(Shape shape, Crew crew, ThrowingSupplier<Boolean> isReusable) throws Throwable {
        boolean isKept = false;
        try {
            isKept = isReusable.get();
        } finally {
            if (isKept) {
                giveBack(shape, crew);
            } else {
                crew.disband();
            }
        }
    }

    private synchronized void giveBack(Shape shape, Crew crew) {
        idle.computeIfAbsent(shape, key -> new ArrayDeque<>()).push(crew);
    }

    private synchronized Map<Shape, Deque<Crew>> drain() {
        Map<Shape, Deque<Crew>> all = Map.copyOf(idle);
        idle.clear();
        return all;
    }
}
