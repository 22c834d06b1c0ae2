package io.tutti.internal.collectives.protocol;

import io.tutti.internal.collectives.schedule.Role;
import io.tutti.internal.runtime.actors.PlainMailbox;
import java.util.EnumMap;
import java.util.Map;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.ChildFailed;
import org.apache.pekko.actor.typed.ExtensibleBehavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.Signal;
import org.apache.pekko.actor.typed.TypedActorContext;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/**
 * The actor that takes a communicator's calls through their phases. Where the communicator spans nodes it has two
 * children, and hands each phase to the one whose team it is: {@code node} or {@code leaders}.
 */
@SuppressWarnings("serial") // Pekko's lambdas are serializable, and never serialized
final class CollectiveActor extends ExtensibleBehavior<CollectiveActor.Command> {

    /**
     * A {@link ScheduleExecution} that can go on, or {@link Stop}. A class, because Pekko tests each message for
     * several interfaces, and the JVM answers that fastest for a class that has none.
     */
    abstract static sealed class Command permits ScheduleExecution, Stop {}

    static final class Stop extends Command {}

    private final CollectiveProtocol protocol;
    private final ActorRef<Command> self;
    private final Map<Role, ActorRef<Command>> teams = new EnumMap<>(Role.class);

    private CollectiveActor(ActorContext<Command> context, CollectiveProtocol protocol, boolean spansNodes) {
        this.protocol = protocol;
        self = context.getSelf();
        if (spansNodes) {
            teams.put(Role.NODE, context.spawn(team(self), "node", PlainMailbox.PROPS));
            teams.put(Role.LEADERS, context.spawn(team(self), "leaders", PlainMailbox.PROPS));
            for (ActorRef<Command> team : teams.values()) {
                context.watch(team);
            }
        }
    }

    static Behavior<Command> create(CollectiveProtocol protocol, boolean spansNodes) {
        return Behaviors.setup(context -> new CollectiveActor(context, protocol, spansNodes));
    }

    /** Runs one phase, and hands the run back. */
    private static Behavior<Command> team(ActorRef<Command> actor) {
        return Behaviors.receive((context, command) -> {
            if (command instanceof ScheduleExecution run && !run.hasFailed() && run.advance(context.getSelf())) {
                run.mailTo(actor);
            }
            return Behaviors.same();
        });
    }

    @Override
    public Behavior<Command> receive(TypedActorContext<Command> context, Command command) {
        if (command instanceof ScheduleExecution run) {
            onRun(run);
            return this;
        }
        return Behaviors.stopped();
    }

    private void onRun(ScheduleExecution run) {
        if (run.hasFailed()) {
            return;
        }
        while (run.hasPhase()) {
            ActorRef<Command> team = teams.get(run.role());
            if (team != null) {
                run.mailTo(team);
                return;
            }
            if (!run.advance(self)) {
                return;
            }
        }
        run.succeed();
    }

    @Override
    public Behavior<Command> receiveSignal(TypedActorContext<Command> context, Signal signal) {
        if (signal instanceof PostStop) {
            protocol.onActorStopped();
        } else if (signal instanceof ChildFailed failed) {
            protocol.onTeamFailed(failed.cause());
        }
        return this;
    }
}
