package io.tutti.internal.runtime.actors;

import com.typesafe.config.Config;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.typed.MailboxSelector;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.dispatch.Envelope;
import org.apache.pekko.dispatch.MailboxType;
import org.apache.pekko.dispatch.MessageQueue;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The mailbox of an actor that is only told with the progress lock held. It spares each message a fence and a node. */
public final class PlainMailbox implements MailboxType {
    public static final Props PROPS = MailboxSelector.fromConfig("plain-mailbox");

    /** Pekko calls it by reflection. */
    public PlainMailbox(ActorSystem.Settings settings, Config config) {}

    @Override
    public MessageQueue create(Option<ActorRef> owner, Option<ActorSystem> system) {
        return new Envelopes();
    }

    private static final class Envelopes implements MessageQueue {
        private final Queue<Envelope> queue = new ArrayDeque<>();

        @Override
        public void enqueue(ActorRef receiver, Envelope envelope) {
            queue.add(envelope);
        }

        @Override
        public @Nullable Envelope dequeue() {
            return queue.poll();
        }

        @Override
        public int numberOfMessages() {
            return queue.size();
        }

        @Override
        public boolean hasMessages() {
            return !queue.isEmpty();
        }

        @Override
        public void cleanUp(ActorRef owner, MessageQueue deadLetters) {
            queue.clear();
        }
    }
}
