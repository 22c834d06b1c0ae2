package io.tutti.internal.runtime.progress;

import io.tutti.internal.transport.Daemons;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The operations that no thread waits for although the program wants to hear of their end, and the threads on which it
 * hears. While there are such operations, the {@link ProgressThread} takes the links without delay.
 */
public final class Callbacks implements Executor {
    private static final long KEEP_ALIVE_SECONDS = 5;

    private final Queue<Runnable> ready = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean isHelpComing = new AtomicBoolean();
    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            KEEP_ALIVE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Daemons.named("tutti-stage"));

    private final AtomicBoolean hasNews = new AtomicBoolean();
    private volatile boolean isExpecting;
    private volatile @Nullable Thread progressThread;

    // Guarded by the progress lock.
    private final IdentityHashMap<Operation, Operation.Listener> expected = new IdentityHashMap<>();
    private final Operation.Listener onEnded = this::tell;
    private boolean isClosed;
    private int openStreams;

    Callbacks() {}

    /** Tells the listener once, when an active operation ends or else when the rank closes. Needs the lock. */
    public void expect(Operation operation, Operation.Listener listener) {
        if (isClosed) {
            listener.onEnded(operation);
            return;
        }
        expected.put(operation, listener);
        operation.listen(onEnded);
        isExpecting = true;
        if (!hasNews.getAndSet(true)) {
            LockSupport.unpark(progressThread);
        }
    }

    private void tell(Operation operation) {
        Operation.Listener listener = expected.remove(operation);
        isExpecting = !expected.isEmpty();
        if (listener != null) {
            listener.onEnded(operation);
        }
    }

    /** Runs the program's code on a thread that is not polling. It may block, and holds up no other task. */
    @Override
    public void execute(Runnable task) {
        ready.add(task);
        callForHelp();
    }

    /** One thread at a time is on its way, so a burst of short tasks does not start a thread for each. */
    private void callForHelp() {
        if (!ready.isEmpty() && !isHelpComing.getAndSet(true)) {
            threads.execute(() -> {
                isHelpComing.set(false);
                for (Runnable task = ready.poll(); task != null; task = ready.poll()) {
                    callForHelp();
                    task.run();
                    // A flag that one task leaves behind would cancel the calls of the next.
                    Thread.interrupted();
                }
            });
        }
    }

    /** Tells the listeners that are left, and lets each thread end as soon as it is idle. Needs the lock. */
    public void close() {
        isClosed = true;
        List.copyOf(expected.keySet()).forEach(this::tell);
        threads.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
    }

    void wakeOnNews(Thread thread) {
        progressThread = thread;
    }

    /** Counts streams, whose publishers and subscribers may act at any time. Needs the lock. */
    public void addOpenStreams(int change) {
        openStreams += change;
    }

    /** What it takes for any callback to run, if one is expected. Needs the lock. */
    public Optional<List<WaitDependency>> dependencies() {
        if (openStreams > 0) {
            return Optional.of(List.of());
        }
        return expected.isEmpty() ? Optional.empty() : Optional.of(WaitDependency.ofAny(expected.keySet().stream()));
    }

    boolean isExpecting() {
        return isExpecting;
    }

    /** Whether an operation was added since the last call. */
    boolean takeNews() {
        return hasNews.getAndSet(false);
    }

    /** Makes the checks that a waiter would make in a long wait. Needs the lock. */
    void onStall() {
        List.copyOf(expected.keySet()).stream()
                .filter(each -> !each.isReached())
                .forEach(Operation::onStall);
    }
}
