package io.tutti.internal.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingSupplier;

/** The pools of a test class and its nested classes that are between tests. */
@SuppressWarnings("serial") // its lambdas go only to processes that its pools have started
final class IdleRankPools {
    private static final Namespace CLASSES = Namespace.create(IdleRankPools.class);

    private final List<RankPool> idle = new ArrayList<>();

    private interface Step {
        void take(RankPool pool) throws Throwable;
    }

    /** JUnit closes it when a class has ended. */
    @SuppressWarnings("deprecation") // before 5.13, JUnit closes nothing but a CloseableResource
    private record Ending(IdleRankPools pools, Step step)
            implements AutoCloseable, ExtensionContext.Store.CloseableResource {
        @Override
        public void close() {
            Failures.runAll(pools.drain().stream()
                    .<Executable>map(pool -> () -> step.take(pool))
                    .toList());
        }
    }

    static IdleRankPools of(ExtensionContext context) {
        ExtensionContext parent = context.getParent().orElseThrow();
        Class<?> type = context.getRequiredTestClass();
        if (context.getTestMethod().isPresent()) {
            return of(parent);
        }
        boolean isOutermost = parent.getTestClass().isEmpty();
        IdleRankPools pools = isOutermost ? new IdleRankPools() : of(parent);
        Ending ending = new Ending(
                pools,
                isOutermost
                        ? RankPool::disband
                        : pool -> pools.release(pool, () -> {
                            pool.run(worker -> worker.finish(type), RankPool.DEADLINE);
                            return true;
                        }));
        return context.getStore(CLASSES)
                .getOrComputeIfAbsent(context.getUniqueId(), id -> ending, Ending.class)
                .pools();
    }

    /** Tests that run at the same time get a pool each. */
    synchronized Optional<RankPool> take(JobSpec spec) {
        Optional<RankPool> found = idle.stream()
                .filter(pool -> pool.spec().equals(spec))
                .findFirst()
                .or(() -> idle.stream().filter(pool -> pool.canBecome(spec)).findFirst());
        found.ifPresent(idle::remove);
        return found;
    }

    /** Takes a last step with a pool. If that says so the pool serves again, and else it is disbanded. */
    void release(RankPool pool, ThrowingSupplier<Boolean> isReusable) throws Throwable {
        boolean isKept = false;
        try {
            isKept = isReusable.get();
        } finally {
            if (isKept) {
                giveBack(pool);
            } else {
                pool.disband();
            }
        }
    }

    private synchronized void giveBack(RankPool pool) {
        idle.add(pool);
    }

    private synchronized List<RankPool> drain() {
        List<RankPool> all = List.copyOf(idle);
        idle.clear();
        return all;
    }
}
