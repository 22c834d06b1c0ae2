package io.tutti.internal.tools;

import static io.tutti.PerformanceVariable.Kind.AGGREGATE;
import static io.tutti.PerformanceVariable.Kind.COUNTER;
import static io.tutti.PerformanceVariable.Kind.GENERIC;
import static io.tutti.PerformanceVariable.Kind.HIGH_WATERMARK;
import static io.tutti.PerformanceVariable.Kind.LEVEL;
import static io.tutti.PerformanceVariable.Kind.LOW_WATERMARK;
import static io.tutti.PerformanceVariable.Kind.PERCENTAGE;
import static io.tutti.PerformanceVariable.Kind.SIZE;
import static io.tutti.PerformanceVariable.Kind.STATE;
import static io.tutti.PerformanceVariable.Kind.TIMER;
import static io.tutti.internal.runtime.settings.Category.COLLECTIVES;
import static io.tutti.internal.runtime.settings.Category.FAULTS;
import static io.tutti.internal.runtime.settings.Category.JOB;
import static io.tutti.internal.runtime.settings.Category.MESSAGING;
import static io.tutti.internal.runtime.settings.Category.TRANSPORT;
import static io.tutti.internal.runtime.settings.Category.WINDOWS;
import static io.tutti.internal.runtime.settings.Verbosity.TUNER_BASIC;
import static io.tutti.internal.runtime.settings.Verbosity.TUNER_DETAIL;
import static io.tutti.internal.runtime.settings.Verbosity.USER_BASIC;
import static io.tutti.internal.runtime.settings.Verbosity.USER_DETAIL;

import io.tutti.PerformanceVariable.Binding;
import io.tutti.PerformanceVariable.Kind;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.protocol.PlanCache;
import io.tutti.internal.rma.OpenWindow;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.messaging.LinkMeter;
import io.tutti.internal.runtime.messaging.Meters;
import io.tutti.internal.runtime.settings.Category;
import io.tutti.internal.runtime.settings.EnumNames;
import io.tutti.internal.runtime.settings.Spelling;
import io.tutti.internal.runtime.settings.Verbosity;
import io.tutti.internal.stream.StreamMeter;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** All performance variables. The API, JMX and the manual list them from here. */
public final class Variables {

    /** Defines scalar variables of one binding, which are read from that part of its subjects. */
    private record Family<S>(Binding binding, Function<Object, S> part, Category category) {
        Variable of(String name, Kind kind, Verbosity verbosity, ToLongFunction<S> probe, String description) {
            return new Variable(
                    name,
                    kind,
                    binding,
                    category,
                    verbosity,
                    description,
                    List.of(),
                    object -> Map.of(Variable.WHOLE, probe.applyAsLong(part.apply(object))));
        }
    }

    public static final List<Variable> ALL = Stream.of(traffic(), flowControl(), queues(), streams(), others())
            .flatMap(List::stream)
            .toList();

    private Variables() {}

    /** The variable of that name. It throws with the nearest match if there is none. */
    public static Variable named(String name) {
        return ALL.stream()
                .filter(variable -> variable.name().equals(name))
                .findAny()
                .orElseThrow(() -> new MpiException(
                        ErrorClass.ARG,
                        "'%s' is not a performance variable; the nearest is '%s'"
                                .formatted(
                                        name,
                                        Spelling.nearest(
                                                name,
                                                ALL.stream().map(Variable::name).toList()))));
    }

    private static List<Variable> traffic() {
        Family<LinkMeter> link = new Family<>(Binding.LINK, LinkMeter.class::cast, TRANSPORT);
        Family<Rank> rank = ofRank(TRANSPORT);
        return List.of(
                link.of(
                        "messages-sent",
                        COUNTER,
                        USER_BASIC,
                        LinkMeter::messagesSent,
                        "Messages sent to the peer, with those inside collectives and window operations."),
                link.of(
                        "messages-received",
                        COUNTER,
                        USER_BASIC,
                        LinkMeter::messagesReceived,
                        "Messages that have arrived from the peer, whether or not a receive has matched them."),
                link.of(
                        "bytes-sent",
                        AGGREGATE,
                        USER_BASIC,
                        LinkMeter::bytesSent,
                        "The bytes of the messages sent, without headers."),
                link.of(
                        "bytes-received",
                        AGGREGATE,
                        USER_BASIC,
                        LinkMeter::bytesReceived,
                        "The bytes of the messages received. A long one counts in full when its envelope arrives."),
                link.of(
                        "back-pressure",
                        COUNTER,
                        TUNER_BASIC,
                        LinkMeter::queuedSends,
                        "Sends that had to queue, because the link was full or not yet connected."),
                link.of(
                        "retransmits",
                        COUNTER,
                        TUNER_BASIC,
                        LinkMeter::retransmits,
                        "UDP datagrams sent again because the peer lacked them."),
                rank.of(
                        "dropped-packets",
                        COUNTER,
                        USER_DETAIL,
                        own -> own.messaging().strayDatagrams()
                                + own.messaging().malformedFrames()
                                + own.peerTable().droppedControlMessages(),
                        "Stray datagrams, malformed frames and control messages that were dropped."));
    }

    private static List<Variable> flowControl() {
        Family<LinkMeter> link = new Family<>(Binding.LINK, LinkMeter.class::cast, MESSAGING);
        return List.of(
                link.of(
                        "eager-limit",
                        SIZE,
                        TUNER_DETAIL,
                        LinkMeter::eagerLimit,
                        "Bytes of the longest message that travels without waiting for its receive."),
                link.of(
                        "rendezvous-sent",
                        COUNTER,
                        TUNER_BASIC,
                        LinkMeter::rendezvousSent,
                        "Messages that had to wait for their receive: long, synchronous or without credit."),
                link.of(
                        "credit-window",
                        SIZE,
                        TUNER_DETAIL,
                        LinkMeter::creditWindow,
                        "Bytes that the peer will hold for this rank's eager messages. Each takes 256 and its length."),
                link.of(
                        "credit-used",
                        PERCENTAGE,
                        TUNER_DETAIL,
                        meter -> (meter.creditWindow() - meter.credit()) * Variable.ONE / meter.creditWindow(),
                        "The share of the credit window that is spent and not yet refunded."),
                link.of(
                        "credit-low",
                        LOW_WATERMARK,
                        TUNER_DETAIL,
                        LinkMeter::takeLeastCredit,
                        "The fewest bytes of credit that were left."),
                link.of(
                        "credit-misses",
                        COUNTER,
                        TUNER_BASIC,
                        LinkMeter::creditMisses,
                        "Short messages that had to wait for their receive, for lack of credit."));
    }

    private static List<Variable> queues() {
        Family<LinkMeter> link = new Family<>(Binding.LINK, LinkMeter.class::cast, MESSAGING);
        Family<Rank> rank = ofRank(MESSAGING);
        return List.of(
                link.of(
                        "send-queue",
                        LEVEL,
                        USER_DETAIL,
                        LinkMeter::activeSends,
                        "Sends to the peer that have started and not ended."),
                rank.of(
                        "posted-queue",
                        LEVEL,
                        USER_DETAIL,
                        own -> Meters.postedReceives(own.messaging()),
                        "Receives that wait for a message."),
                rank.of(
                        "unexpected-queue",
                        LEVEL,
                        USER_BASIC,
                        own -> Meters.unexpectedMessages(own.messaging()),
                        "Messages that wait for a receive."),
                rank.of(
                        "unexpected-queue-high",
                        HIGH_WATERMARK,
                        USER_BASIC,
                        own -> Meters.takeUnexpectedPeak(own.messaging()),
                        "The most messages that waited for a receive at once."),
                rank.of(
                        "buffered-bytes",
                        LEVEL,
                        USER_DETAIL,
                        own -> Meters.heldBytes(own.bufferedSends()),
                        "Bytes that buffered sends hold, out of buffered-send-limit."),
                rank.of(
                        "idle-time",
                        TIMER,
                        USER_BASIC,
                        own -> own.progress().restedNs(),
                        "Nanoseconds for which threads in calls have yielded or slept, with nothing arriving."));
    }

    private static List<Variable> streams() {
        return List.of(
                ofStreams("stream-elements-sent", COUNTER, StreamMeter::sent, "Elements that streams have sent."),
                ofStreams(
                        "stream-elements-received",
                        COUNTER,
                        StreamMeter::received,
                        "Elements that streams have received. A batch counts when its first element is asked for."),
                ofStreams(
                        "stream-send-backlog",
                        LEVEL,
                        StreamMeter::sendBacklog,
                        "Elements that were published and wait to be sent."),
                ofStreams(
                        "stream-receive-backlog",
                        LEVEL,
                        StreamMeter::receiveBacklogBytes,
                        "Bytes of the batches that have arrived and wait for the subscriber."),
                ofStreams(
                        "stream-blocked-time",
                        TIMER,
                        StreamMeter::blockedNs,
                        "Nanoseconds for which senders have had elements that a receiver had no room for."));
    }

    private static Variable ofStreams(String name, Kind kind, ToLongFunction<StreamMeter> probe, String description) {
        return new Variable(
                name,
                kind,
                Binding.RANK,
                MESSAGING,
                USER_BASIC,
                description,
                List.of(),
                monitor -> ((Monitor) monitor).streams().read(probe));
    }

    /** The subject of the rank's own variables is its monitor. */
    private static Family<Rank> ofRank(Category category) {
        return new Family<>(Binding.RANK, monitor -> ((Monitor) monitor).rank(), category);
    }

    @SuppressWarnings("EnumOrdinal") // a state's value is its place among the names
    private static List<Variable> others() {
        return List.of(
                new Variable(
                        "algorithm-calls",
                        COUNTER,
                        Binding.COMMUNICATOR,
                        COLLECTIVES,
                        TUNER_BASIC,
                        "Collective calls in which this rank ran an algorithm, with an element for each algorithm.",
                        List.of(),
                        plans -> ((PlanCache) plans).callsByAlgorithm()),
                new Family<>(Binding.WINDOW, OpenWindow.class::cast, WINDOWS)
                        .of(
                                "window-requests",
                                COUNTER,
                                TUNER_BASIC,
                                OpenWindow::requestsSent,
                                "Requests sent for operations and synchronisation. Those on mapped memory need none."),
                new Variable(
                        "peer-state",
                        STATE,
                        Binding.LINK,
                        FAULTS,
                        USER_BASIC,
                        "Whether the peer is open, suspected (its link is silent), closed or failed.",
                        Stream.of(LinkMeter.State.values()).map(EnumNames::of).toList(),
                        link -> Map.of(Variable.WHOLE, (long)
                                ((LinkMeter) link).state().ordinal())),
                ofRank(JOB)
                        .of(
                                "node",
                                GENERIC,
                                USER_DETAIL,
                                own -> own.placement().nodes().get(own.number()),
                                "The number of this rank's node."));
    }
}
