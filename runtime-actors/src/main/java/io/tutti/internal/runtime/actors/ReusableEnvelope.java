package io.tutti.internal.runtime.actors;

import org.apache.pekko.actor.ActorRefWithCell;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.dispatch.Envelope;

/**
 * A message that is sent again and again, in the same envelope. A {@code tell} would make a new one each time, and even
 * so little garbage keeps a loop faulting in fresh pages for seconds.
 */
public final class ReusableEnvelope<T> {
    private final Envelope envelope;

    ReusableEnvelope(T message, ActorSystem system) {
        envelope = Envelope.apply(message, system.deadLetters(), system);
    }

    public void sendTo(ActorRef<T> actor) {
        ((ActorRefWithCell) Adapter.toClassic(actor)).underlying().sendMessage(envelope);
    }
}
