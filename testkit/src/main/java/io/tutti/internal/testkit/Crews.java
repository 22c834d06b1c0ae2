package io.tutti.internal.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingSupplier;

/** The crews of a test class and its nested classes that are between tests. */
@SuppressWarnings("serial") // its lambdas go only to processes that its crews have started
final class Crews {
    private static final Namespace CLASSES = Namespace.create(Crews.class);

    private final List<Crew> idle = new ArrayList<>();

    private interface Step {
        void take(Crew crew) throws Throwable;
    }

    /** JUnit closes it when a class has ended. */
    @SuppressWarnings("deprecation") // before 5.13, JUnit closes nothing but a CloseableResource
    private record Ending(Crews crews, Step step) implements AutoCloseable, ExtensionContext.Store.CloseableResource {
        @Override
        public void close() {
            Failures.runAll(crews.drain().stream()
                    .<Executable>map(crew -> () -> step.take(crew))
                    .toList());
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
                        ? Crew::disband
                        : crew -> crews.release(crew, () -> {
                            crew.run(worker -> worker.finish(type), Crew.DEADLINE);
                            return true;
                        }));
        return context.getStore(CLASSES)
                .getOrComputeIfAbsent(context.getUniqueId(), id -> ending, Ending.class)
                .crews();
    }

    /** Tests that run at the same time get a crew each. */
    synchronized Optional<Crew> take(Shape shape) {
        Optional<Crew> found = idle.stream()
                .filter(crew -> crew.shape().equals(shape))
                .findFirst()
                .or(() -> idle.stream().filter(crew -> crew.canBecome(shape)).findFirst());
        found.ifPresent(idle::remove);
        return found;
    }

    /** Takes a last step with a crew. If that says so the crew serves again, and else it is disbanded. */
    void release(Crew crew, ThrowingSupplier<Boolean> isReusable) throws Throwable {
        boolean isKept = false;
        try {
            isKept = isReusable.get();
        } finally {
            if (isKept) {
                giveBack(crew);
            } else {
                crew.disband();
            }
        }
    }

    private synchronized void giveBack(Crew crew) {
        idle.add(crew);
    }

    private synchronized List<Crew> drain() {
        List<Crew> all = List.copyOf(idle);
        idle.clear();
        return all;
    }
}
