package io.tutti.internal.runtime.actors;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.progress.Supervisor;
import io.tutti.internal.runtime.progress.Tasks;
import io.tutti.internal.runtime.progress.WaitCondition;
import java.util.Optional;
import org.apache.pekko.actor.ActorCell;
import org.apache.pekko.actor.ActorContext;
import org.apache.pekko.actor.ActorInitializationException;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.OneForOneStrategy;
import org.apache.pekko.actor.SupervisorStrategy;
import org.apache.pekko.actor.UntypedAbstractActor;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.internal.adapter.ActorRefFactoryAdapter;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.jspecify.annotations.Nullable;
import scala.concurrent.duration.Duration;

/**
 * A rank's actor system. Its actors run with the progress lock held, so they may use all of the rank's state. The
 * failure of one goes to the {@link Supervisor}; an actor that has children passes theirs on.
 */
@SuppressWarnings("serial") // Pekko's lambdas are serializable, and never serialized
public final class Actors {
    /** The guardian's one message. */
    private static final class Spawn<T> {
        private final Behavior<T> behavior;
        private final String name;
        private final Props props;
        private @Nullable ActorRef<T> spawned;

        Spawn(Behavior<T> behavior, String name, Props props) {
            this.behavior = behavior;
            this.name = name;
            this.props = props;
        }

        void runIn(ActorContext parent) {
            // As a typed parent does it. The public adapter would wrap each message in a supervisor that hides
            // failures.
            spawned = ActorRefFactoryAdapter.spawn(parent, behavior, name, props, true);
        }
    }

    /** A classic actor, which learns of a child's failure before the child stops. A typed one would learn after. */
    private final class Guardian extends UntypedAbstractActor {
        private final Supervisor supervisor = tasks.supervisor();
        private @Nullable SupervisorStrategy strategy;

        @Override
        public void onReceive(Object spawn) {
            ((Spawn<?>) spawn).runIn(context());
        }

        @Override
        public SupervisorStrategy supervisorStrategy() {
            if (strategy == null) {
                strategy = new OneForOneStrategy(0, Duration.Inf(), this::onChildFailed, false);
            }
            return strategy;
        }

        private SupervisorStrategy.Directive onChildFailed(Throwable failure) {
            Throwable inSetup = failure instanceof ActorInitializationException ? failure.getCause() : null;
            supervisor.report(inSetup != null ? inSetup : failure);
            return SupervisorStrategy.stop();
        }

        @Override
        public void preRestart(Throwable failure, Optional<Object> message) {
            supervisor.report(failure);
        }

        @Override
        public void postStop() {
            if (!isTerminating) {
                supervisor.report(new IllegalStateException("its actors have stopped"));
            }
        }
    }

    private final Tasks tasks;
    private final ActorSystem system;
    private final org.apache.pekko.actor.ActorRef guardian;
    private long spawns;
    private boolean isTerminating;
    private @Nullable MpiException breakdown;

    public Actors(Tasks tasks, int rank) {
        this.tasks = tasks;
        system = ActorSystem.create(
                "tutti-" + rank, ActorSystemSetup.create(ActorSettings.setup(), new PollingExecutor.Queue(tasks)));
        ((TicklessScheduler) system.scheduler()).start(tasks.supervisor());
        // The typed view is what asks for a logger, so it is made apart from the system.
        QuietLogging.run(() -> Adapter.toTyped(system));
        guardian = system.actorOf(org.apache.pekko.actor.Props.create(Guardian.class, Guardian::new), "guardian");
    }

    /** Starts a top-level actor, whose name is {@code role} and a number. Needs the progress lock. */
    public <T> ActorRef<T> spawn(Behavior<T> behavior, String role) {
        return spawn(behavior, role, Props.empty());
    }

    public <T> ActorRef<T> spawn(Behavior<T> behavior, String role, Props props) {
        Spawn<T> spawn = new Spawn<>(behavior, role + "-" + spawns++, props);
        guardian.tell(spawn, system.deadLetters());
        tasks.runAll();
        forgetThread();
        if (breakdown != null) {
            throw breakdown;
        }
        if (spawn.spawned == null) {
            throw new MpiException(ErrorClass.OTHER, "this rank is closed");
        }
        return spawn.spawned;
    }

    public <T> ReusableEnvelope<T> envelopeOf(T message) {
        return new ReusableEnvelope<>(message, system);
    }

    /** Pekko leaves an empty list in each thread that has started an actor, which would pin our class loader. */
    private static void forgetThread() {
        if (ActorCell.contextStack().get().isEmpty()) {
            ActorCell.contextStack().remove();
        }
    }

    /** Stops all actors, so that each fails the work that it holds, and refuses new ones. Needs the progress lock. */
    public void stopAll(MpiException cause) {
        breakdown = cause;
        system.stop(guardian);
    }

    /** Stops all actors; the condition is reached when they are gone. */
    public WaitCondition terminate() {
        isTerminating = true;
        forgetThread();
        system.terminate();
        return system.whenTerminated()::isCompleted;
    }
}
