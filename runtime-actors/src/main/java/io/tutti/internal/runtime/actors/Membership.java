package io.tutti.internal.runtime.actors;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.bootstrap.JobListener;
import io.tutti.internal.runtime.messaging.Messaging;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** The actor that knows which ranks are still in the job, and fails what depends on those that are not. */
@SuppressWarnings("serial") // Pekko's lambdas are serializable, and never serialized
public final class Membership {

    public sealed interface Command {}

    private record Left(int rank) implements Command {}

    private record Failed(int rank, String cause) implements Command {}

    private record JobFailed(String cause) implements Command {}

    private final Messaging messaging;

    private Membership(Messaging messaging) {
        this.messaging = messaging;
    }

    public static Behavior<Command> create(Messaging messaging) {
        Membership membership = new Membership(messaging);
        return Behaviors.receive(Command.class)
                .onMessage(Left.class, membership::onLeft)
                .onMessage(Failed.class, membership::onFailed)
                .onMessage(JobFailed.class, membership::onJobFailed)
                .build();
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

    private Behavior<Command> onLeft(Left left) {
        messaging.onPeerLeft(left.rank());
        return Behaviors.same();
    }

    private Behavior<Command> onFailed(Failed failed) {
        messaging.onPeerLost(failed.rank(), failed.cause());
        return Behaviors.same();
    }

    private Behavior<Command> onJobFailed(JobFailed failed) {
        messaging.failAll(new MpiException(ErrorClass.PROC_ABORTED, "the job has ended: " + failed.cause()));
        return Behaviors.stopped();
    }
}
