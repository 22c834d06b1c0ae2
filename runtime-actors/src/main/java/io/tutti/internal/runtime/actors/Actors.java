package io.tutti.internal.runtime.actors;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.progress.Goal;
import io.tutti.internal.runtime.progress.Tasks;
import org.apache.pekko.actor.ActorCell;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.jspecify.annotations.Nullable;

/** A rank's actor system. Its actors run with the progress lock held, so they may use all of the rank's state. */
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

        void runIn(ActorContext<?> parent) {
            spawned = parent.spawn(behavior, name, props);
        }
    }

    private final Tasks tasks;
    private final ActorSystem system;
    private final ActorRef<Spawn<?>> guardian;
    private long spawns;

    public Actors(Tasks tasks, int rank) {
        this.tasks = tasks;
        Behavior<Spawn<?>> spawner = Behaviors.receive((context, spawn) -> {
            spawn.runIn(context);
            return Behaviors.same();
        });
        system = ActorSystem.create(
                "tutti-" + rank, ActorSystemSetup.create(ActorSettings.setup(), new PollingExecutor.Queue(tasks)));
        // The typed view is what asks for a logger, so it is made apart from the system.
        QuietLogging.run(() -> Adapter.toTyped(system));
        guardian = Adapter.spawn(system, spawner, "guardian");
    }

    /** Starts a top-level actor, whose name is {@code role} and a number. Needs the progress lock. */
    public <T> ActorRef<T> spawn(Behavior<T> behavior, String role) {
        return spawn(behavior, role, Props.empty());
    }

    public <T> ActorRef<T> spawn(Behavior<T> behavior, String role, Props props) {
        Spawn<T> spawn = new Spawn<>(behavior, role + "-" + spawns++, props);
        guardian.tell(spawn);
        tasks.runAll();
        forgetThread();
        if (spawn.spawned == null) {
            throw new MpiException(ErrorClass.OTHER, "this rank is closed");
        }
        return spawn.spawned;
    }

    public <T> Letter<T> letterOf(T message) {
        return new Letter<>(message, system);
    }

    /** Pekko leaves an empty list in each thread that has started an actor, which would pin our class loader. */
    private static void forgetThread() {
        if (ActorCell.contextStack().get().isEmpty()) {
            ActorCell.contextStack().remove();
        }
    }

    /** Stops all actors; the goal is reached when they are gone. */
    public Goal terminate() {
        forgetThread();
        system.terminate();
        return system.whenTerminated()::isCompleted;
    }
}
