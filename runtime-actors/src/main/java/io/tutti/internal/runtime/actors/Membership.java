package io.tutti.internal.runtime.actors;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.control.JobListener;
import io.tutti.internal.runtime.messaging.FailureDetector;
import io.tutti.internal.runtime.messaging.Faults;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/**
 * The actor that knows which ranks are still in the job. It fails what depends on those that are not, and keeps the
 * {@link FailureDetector} for those that fall silent.
 */
@SuppressWarnings("serial") // Pekko's lambdas are serializable, and never serialized
public final class Membership {

    public sealed interface Command {}

    /** From now on every rank can answer, so silence counts. */
    public record AllJoined() implements Command {}

    private record Tick() implements Command {}

    private record Left(int rank) implements Command {}

    private record Failed(int rank, String cause) implements Command {}

    private record JobFailed(String cause) implements Command {}

    private final Faults faults;
    private final FailureDetector detector;
    private final Runnable releaseIdle;
    private final ActorContext<Command> context;

    private Membership(Faults faults, FailureDetector detector, Runnable releaseIdle, ActorContext<Command> context) {
        this.faults = faults;
        this.detector = detector;
        this.releaseIdle = releaseIdle;
        this.context = context;
    }

    /** On each tick it also has {@code releaseIdle} give back what the ranks of other jobs no longer need. */
    public static Behavior<Command> create(Faults faults, FailureDetector detector, Runnable releaseIdle) {
        return Behaviors.setup(
                context -> Behaviors.receiveMessage(new Membership(faults, detector, releaseIdle, context)::receive));
    }

    /** Turns the bootstrap's news, which comes on a thread of its own, into messages. */
    public static JobListener listener(ActorRef<Command> membership) {
        return new JobListener() {
            @Override
            public void onLeft(int rank) {
                membership.tell(new Left(rank));
            }

            @Override
            public void onFailed(int rank, String cause) {
                membership.tell(new Failed(rank, cause));
            }

            @Override
            public void onJobFailed(String cause) {
                membership.tell(new JobFailed(cause));
            }
        };
    }

    private Behavior<Command> receive(Command command) {
        if (command instanceof Left left) {
            faults.onPeerLeft(left.rank());
        } else if (command instanceof Failed failed) {
            faults.onPeerLost(failed.rank(), failed.cause());
        } else if (command instanceof JobFailed failed) {
            faults.failAll(new MpiException(ErrorClass.PROC_ABORTED, "the job has ended: " + failed.cause()));
            return Behaviors.stopped();
        } else {
            detector.tick();
            releaseIdle.run();
            // One at a time, so that ticks cannot pile up while nobody polls. A typed timer would wake SLF4J.
            context.scheduleOnce(detector.interval(), context.getSelf(), new Tick());
        }
        return Behaviors.same();
    }
}
