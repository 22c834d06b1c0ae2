package io.tutti.internal.collectives.protocol;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.Phase;
import io.tutti.internal.collectives.schedule.RankLayout;
import io.tutti.internal.collectives.schedule.Role;
import io.tutti.internal.collectives.schedule.Schedule;
import io.tutti.internal.collectives.schedule.Step;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.messaging.Envelope;
import io.tutti.internal.runtime.messaging.Messaging;
import io.tutti.internal.runtime.messaging.Probe;
import io.tutti.internal.runtime.messaging.Receive;
import io.tutti.internal.runtime.messaging.UnexpectedMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds and names the calls of one communicator that do not go together. */
final class Mismatches {
    private static final int HISTORY = 16;

    /** A receive that also takes the message of a call that {@linkplain Fingerprint#agree agrees} with its own. */
    static final class Tolerant extends Receive {
        long expected;

        Tolerant(Messaging messaging) {
            super(messaging);
        }

        @Override
        protected void onMatched() {
            if (sentFingerprint() != expected && Fingerprint.agree(expected, sentFingerprint(), length() > 0)) {
                stamp(sentFingerprint());
            }
        }
    }

    private final CollectiveProtocol protocol;
    private final Messaging messaging;
    private final Probe anyMessage;

    /** The fingerprints of the latest calls, by tag. */
    private final long[] history = new long[HISTORY];

    Mismatches(CollectiveProtocol protocol, Messaging messaging) {
        this.protocol = protocol;
        this.messaging = messaging;
        anyMessage = new Probe(messaging, protocol.context, Envelope.ANY, Envelope.ANY, protocol.members);
    }

    /**
     * The phase with which the checking mode begins a call: an empty message to and from every other member, twice.
     * Only its receiver sees that a count is wrong, and the second round waits for every rank's verdict.
     */
    static Phase comparison(RankLayout layout) {
        List<Step> steps = new ArrayList<>();
        for (int member = 0; member < layout.size() + layout.remoteSize(); member++) {
            if (member != layout.rank()) {
                steps.add(new Step.Receive(BufferRange.EMPTY, member));
                steps.add(new Step.Send(BufferRange.EMPTY, member));
            }
        }
        List<Step> round = List.copyOf(steps);
        steps.add(new Step.AwaitAll());
        steps.addAll(round);
        return new Phase(Role.WHOLE, "comparison", new Schedule(steps));
    }

    void remember(int tag, long fingerprint) {
        if (!CollectiveProtocol.isPersistent(tag)) {
            history[tag % HISTORY] = fingerprint;
        }
    }

    /** What is wrong with a receive that has ended; null if nothing is. */
    @Nullable
    MpiException in(Tolerant receive) {
        if (!receive.isMisfit() && (receive.failure() != null || receive.length() == receive.capacity())) {
            return receive.failure();
        }
        if (!Fingerprint.agree(receive.expected, receive.sentFingerprint(), receive.length() > 0)) {
            return between(Fingerprint.describe(receive.expected), receive);
        }
        return new MpiException(
                ErrorClass.NOT_SAME,
                "in %s, rank %d expected %d bytes from %s, which sent %d"
                        .formatted(
                                Fingerprint.describe(receive.expected),
                                protocol.layout.rank(),
                                receive.capacity(),
                                senderOf(receive),
                                receive.length()));
    }

    /** Looks for a message of a call that has ended here without it, as when two ranks both took the root's part. */
    @Nullable
    MpiException inEarlierCall() {
        UnexpectedMessage stray = anyMessage.peek();
        int age = stray == null ? 0 : protocol.callsSinceEnded(stray.tag());
        if (stray == null || age == 0) {
            return null;
        }
        String own = age <= HISTORY ? Fingerprint.describe(history[stray.tag() % HISTORY]) : "another collective";
        return unwanted("earlier, ", own, anyMessage);
    }

    /** Looks for a message of a call under way from a rank that its plan never listens to. */
    @Nullable
    MpiException inStalledCall(int tag, long fingerprint, List<Phase> phases) {
        Probe probe = new Probe(messaging, protocol.context, Envelope.ANY, tag, protocol.members);
        UnexpectedMessage stray = probe.peek();
        // The next start of a persistent call has the same tag, and may have another plan.
        if (stray == null || CollectiveProtocol.isPersistent(tag)) {
            return inEarlierCall();
        }
        int sender = protocol.members.rankOf(stray.peer());
        boolean isWanted = phases.stream()
                .flatMap(phase -> phase.schedule().steps().stream())
                .anyMatch(step -> step instanceof Step.Receive receive && receive.peer() == sender);
        return isWanted ? inEarlierCall() : unwanted("", Fingerprint.describe(fingerprint), probe);
    }

    private MpiException unwanted(String when, String ownCall, Probe probe) {
        Receive receive = new Receive(messaging).of(Objects.requireNonNull(probe.claim()), Region.EMPTY);
        receive.start();
        return new MpiException(
                ErrorClass.NOT_SAME,
                "%s%s and sent %d bytes that were not expected"
                        .formatted(when, between(ownCall, receive).getMessage(), receive.length()));
    }

    private MpiException between(String ownCall, Receive receive) {
        return new MpiException(
                ErrorClass.NOT_SAME,
                "rank %d called %s, but %s called %s"
                        .formatted(
                                protocol.layout.rank(),
                                ownCall,
                                senderOf(receive),
                                Fingerprint.describe(receive.sentFingerprint())));
    }

    private String senderOf(Receive receive) {
        int member = protocol.members.rankOf(receive.peer());
        int local = protocol.layout.size();
        return member < local ? "rank " + member : "remote rank " + (member - local);
    }
}
