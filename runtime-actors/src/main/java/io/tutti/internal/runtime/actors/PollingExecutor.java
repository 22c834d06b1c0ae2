package io.tutti.internal.runtime.actors;

import com.typesafe.config.Config;
import io.tutti.internal.runtime.progress.Tasks;
import java.util.concurrent.ThreadFactory;
import org.apache.pekko.actor.setup.Setup;
import org.apache.pekko.dispatch.DispatcherPrerequisites;
import org.apache.pekko.dispatch.ExecutorServiceConfigurator;
import org.apache.pekko.dispatch.ExecutorServiceFactory;

/** The executor of every dispatcher of a rank. It has no threads: it leaves each ready mailbox to the poller. */
public final class PollingExecutor extends ExecutorServiceConfigurator {

    /** Carries a rank's task queue to its executors, which Pekko creates by reflection. */
    static final class Queue extends Setup {
        private final Tasks tasks;

        Queue(Tasks tasks) {
            this.tasks = tasks;
        }
    }

    private final Tasks tasks;

    public PollingExecutor(Config config, DispatcherPrerequisites prerequisites) {
        super(config, prerequisites);
        tasks = prerequisites.settings().setup().get(Queue.class).orElseThrow().tasks;
    }

    @Override
    public ExecutorServiceFactory createExecutorServiceFactory(String id, ThreadFactory threads) {
        return () -> new ThreadlessExecutor(tasks::add);
    }
}
