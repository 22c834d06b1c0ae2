package io.tutti.internal.runtime.diagnosis;

import io.tutti.internal.control.diagnosis.FinalizeReport;
import io.tutti.internal.control.diagnosis.Phrases;
import io.tutti.internal.runtime.messaging.MessageCounts;
import io.tutti.internal.runtime.messaging.Messaging;
import io.tutti.internal.runtime.messaging.OutstandingMessages;
import io.tutti.internal.runtime.messaging.RecentContexts;
import io.tutti.internal.runtime.messaging.UnexpectedMessage;
import io.tutti.internal.runtime.progress.WaitDependency;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** What a rank leaves unfinished when it closes a communicator or itself. Needs the progress lock. */
public final class UnfinishedWork {
    /** A program that always leaves messages behind must not fill the heap with the news. */
    private static final int MAX_KEPT = 100;

    private final Messaging messaging;
    private final OutstandingMessages outstanding;
    private final CommunicatorNames labels;
    private final List<String> lines = new ArrayList<>();

    /** The closed contexts in which a message is a mistake. After a revocation it is not. */
    private final RecentContexts closed = new RecentContexts();

    private long unlisted;

    public UnfinishedWork(Messaging messaging, CommunicatorNames labels) {
        this.messaging = messaging;
        this.labels = labels;
        outstanding = new OutstandingMessages(messaging);
        messaging.onLateMessage(this::onLateMessage);
    }

    /**
     * Call it before the messages of a communicator are dropped. Its requests go on, so collectives that are under way
     * may yet receive theirs.
     */
    public void onClosed(long context, boolean hasCollectivesUnderWay) {
        keepUnreceived(context);
        if (!hasCollectivesUnderWay) {
            keepUnreceived(CommunicatorNames.collectivesOf(context));
        }
        labels.remove(context);
    }

    private void keepUnreceived(long context) {
        if (isReported(context) && !messaging.faults().isRevoked(context)) {
            closed.add(context);
            if (messaging.hasArrival(context)) {
                unreceived(other -> other == context).forEach(this::keep);
            }
        }
    }

    private void onLateMessage(UnexpectedMessage message) {
        if (closed.contains(message.context())) {
            String envelope = CommunicatorNames.isOfCollectives(message.context())
                    ? "in a collective"
                    : "with tag " + message.tag();
            keep("not received: " + message.length() + " bytes from rank " + message.peer() + " " + envelope
                    + " on a communicator that was closed");
        }
    }

    private void keep(String line) {
        if (lines.size() < MAX_KEPT) {
            lines.add(line);
        } else {
            unlisted++;
        }
    }

    private boolean isReported(long context) {
        return labels.isUsers(context) || labels.isCollective(context);
    }

    /** Call it before the rank's operations are ended. */
    public FinalizeReport report(int jobSize) {
        List<WaitDependency> pending = outstanding.transfers();
        Stream<String> requests = pending.stream()
                .filter(need -> labels.isUsers(need.context()))
                .map(need -> "pending: " + labels.describe(need));
        Stream<String> collectives = pending.stream()
                .filter(need -> !labels.isUsers(need.context()) && labels.isKnown(need.context()))
                .map(need -> "pending: a collective" + labels.on(need.context()))
                .distinct();
        Map<Integer, Long> received = new HashMap<>();
        List<FinalizeReport.Sent> sent = new ArrayList<>();
        for (int peer = 0; peer < jobSize; peer++) {
            MessageCounts out = messaging.sentTo(peer);
            if (isReported(out.lastContext()) && !messaging.faults().isRevoked(out.lastContext())) {
                sent.add(new FinalizeReport.Sent(
                        peer, out.messages(), labels.envelope(out.lastContext(), out.lastTag())));
            }
            if (messaging.receivedFrom(peer).messages() > 0) {
                received.put(peer, messaging.receivedFrom(peer).messages());
            }
        }
        Stream<String> all = Stream.of(requests, collectives, lines.stream(), unreceived(this::isReported))
                .flatMap(some -> some);
        return new FinalizeReport(Phrases.abridge(all, unlisted), received, sent);
    }

    private Stream<String> unreceived(LongPredicate isOfContext) {
        return outstanding.unexpected().stream()
                .filter(arrival -> isOfContext.test(arrival.context()))
                .map(arrival -> "not received: " + labels.describe(arrival))
                .sorted();
    }
}
