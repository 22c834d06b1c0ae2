package io.tutti.internal.collectives.protocol;

import io.tutti.error.MpiException;
import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.Phase;
import io.tutti.internal.collectives.schedule.Plan;
import io.tutti.internal.collectives.schedule.Role;
import io.tutti.internal.collectives.schedule.Step;
import io.tutti.internal.data.Reducer;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.actors.ReusableEnvelope;
import io.tutti.internal.runtime.messaging.Messaging;
import io.tutti.internal.runtime.messaging.Transfer;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.WaitCondition;
import io.tutti.internal.runtime.progress.WaitDependency;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorRef;
import org.jspecify.annotations.Nullable;

/**
 * A call under way: the interpreter of its plan. An actor calls {@link #advance}, which does steps until one has to
 * wait; the run then mails itself to that actor when the wait is over.
 */
final class ScheduleExecution extends CollectiveActor.Command {
    private static final int ALL = -1;

    private final Rank rank;
    private final Workspace workspace;
    private final ReusableEnvelope<CollectiveActor.Command> envelope;
    private final WaitCondition awaited = this::isReached;

    // Set by begin.
    private @Nullable CollectiveProtocol protocol;
    private @Nullable CollectiveCall call;
    private @Nullable Plan plan;
    private List<Phase> phases = List.of();
    private int tag;
    private long fingerprint;

    private int phase;
    private int step;

    /** For each step of this phase, how many transfers had been started before it. */
    private int[] startedBefore = new int[8];

    private int transfersActive;
    private int awaitedStep = ALL;
    private @Nullable ActorRef<CollectiveActor.Command> resumeWith;
    private boolean hasFailed;

    ScheduleExecution(Rank rank) {
        this.rank = rank;
        workspace = new Workspace(rank.messaging(), this::onTransferEnded);
        envelope = rank.actors().envelopeOf(this);
    }

    void mailTo(ActorRef<CollectiveActor.Command> actor) {
        envelope.sendTo(actor);
    }

    void begin(CollectiveProtocol owner, CollectiveCall newCall, int newTag) {
        protocol = owner;
        call = newCall;
        newCall.run = this;
        tag = newTag;
        phase = 0;
        step = 0;
        plan = owner.plans.start(newCall);
        phases = owner.comparison == null
                ? plan.phases()
                : Stream.concat(Stream.of(owner.comparison), plan.phases().stream())
                        .toList();
        fingerprint = Fingerprint.of(newCall, owner.layout);
        owner.mismatches.remember(tag, fingerprint);
        workspace.reserveScratch(
                plan.scratchBytes(),
                newCall.reducer == null ? null : newCall.data().datatype());
    }

    int tag() {
        return tag;
    }

    boolean hasFailed() {
        return hasFailed;
    }

    boolean hasPhase() {
        return phase < phases.size();
    }

    Role role() {
        return phases.get(phase).role();
    }

    /** Returns true when the current phase is over, and false if {@code actor} will hear of this run again or never. */
    boolean advance(ActorRef<CollectiveActor.Command> actor) {
        try {
            List<Step> steps = phases.get(phase).schedule().steps();
            if (startedBefore.length < steps.size()) {
                startedBefore = new int[steps.size()];
            }
            for (; step < steps.size(); step++) {
                startedBefore[step] = workspace.startedCount();
                if (hasFailed || !perform(steps.get(step))) {
                    resumeWith = actor;
                    return false;
                }
            }
            if (!await(ALL)) {
                resumeWith = actor;
                return false;
            }
        } catch (MpiException e) {
            fail(e);
        } catch (Exception | Error e) {
            fail(CollectiveProtocol.failureOf(e));
        }
        workspace.reclaimTransfers();
        phase++;
        step = 0;
        return !hasFailed;
    }

    /** Returns false if the step has to wait. */
    private boolean perform(Step next) {
        if (next instanceof Step.Send send) {
            send(send.slot(), protocol().members.peerAt(send.peer()), stampFor(send.peer(), true));
        } else if (next instanceof Step.Receive receive) {
            receive(receive.slot(), protocol().members.peerAt(receive.peer()), stampFor(receive.peer(), false));
        } else if (next instanceof Step.Await await) {
            return await(await.step());
        } else if (next instanceof Step.AwaitAll) {
            return await(ALL);
        } else if (next instanceof Step.Combine combine) {
            combine(combine.left(), combine.right(), combine.out());
        } else if (next instanceof Step.Copy copy) {
            copy(copy.from(), copy.to());
        } else {
            share((Step.Share) next);
        }
        return true;
    }

    private long stampFor(int member, boolean isOutgoing) {
        return protocol().comparison == null || phase > 0
                ? fingerprint
                : Fingerprint.ofEdge(call(), protocol().layout, member, isOutgoing);
    }

    private void send(BufferRange slot, int peer, long stamp) {
        long context = protocol().context;
        if (!rank.messaging().trySend(context, peer, tag, stamp, regionOf(slot), offsetOf(slot), slot.length())) {
            start(workspace.nextSend().to(context, peer, tag, Region.EMPTY, false), slot, stamp);
        }
    }

    private void receive(BufferRange slot, int peer, long stamp) {
        Mismatches.Tolerant receive = workspace.nextReceive();
        receive.expected = stamp;
        start(receive.from(protocol().context, peer, tag, Region.EMPTY), slot, stamp);
    }

    private void start(Transfer transfer, BufferRange slot, long stamp) {
        transfer.carry(regionOf(slot), offsetOf(slot), slot.length());
        transfer.stamp(stamp);
        transfersActive++;
        transfer.start();
    }

    private void share(Step.Share share) {
        BufferRange slot = share.slot();
        Messaging messaging = rank.messaging();
        boolean isStaged = messaging.stageShared(
                protocol().context, tag, fingerprint, regionOf(slot), offsetOf(slot), (int) slot.length());

        for (int i = 0; i < share.peers().size() && !hasFailed; i++) {
            int peer = protocol().members.peerAt(share.peers().get(i));
            if (!(isStaged && messaging.postShared(protocol().context, peer, tag, slot.length()))) {
                send(slot, peer, fingerprint);
            }
        }
    }

    private void combine(BufferRange left, BufferRange right, BufferRange out) {
        Reducer reducer = Objects.requireNonNull(call().reducer);
        try {
            reducer.combine(
                    regionOf(left),
                    offsetOf(left),
                    regionOf(right),
                    offsetOf(right),
                    regionOf(out),
                    offsetOf(out),
                    out.length());
        } catch (Exception | Error e) {
            throw reducer.isPredefined() ? CollectiveProtocol.failureOf(e) : CollectiveProtocol.failureOfOperator(e);
        }
    }

    private void copy(BufferRange from, BufferRange to) {
        Region.copy(regionOf(from), offsetOf(from), regionOf(to), offsetOf(to), to.length());
    }

    private Region<?> regionOf(BufferRange slot) {
        return switch (slot.area()) {
            case INPUT -> call().input;
            case OUTPUT -> call().output;
            case SCRATCH -> workspace.scratch();
        };
    }

    /** An empty slot may lie in an area that the call does not have. */
    private static long offsetOf(BufferRange slot) {
        return slot.length() == 0 ? 0 : slot.offset();
    }

    private boolean await(int stepOrAll) {
        awaitedStep = stepOrAll;
        return (isReached() || (call().isBlocking && rank.progress().linger(awaited))) && !hasFailed;
    }

    /** Whether what the run waits for has happened. */
    private boolean isReached() {
        return hasFailed
                || transfersActive == 0
                || (awaitedStep != ALL
                        && workspace.haveEnded(startedBefore[awaitedStep], startedBefore[awaitedStep + 1]));
    }

    private void onTransferEnded(Operation transfer) {
        transfersActive--;
        if (hasFailed) {
            return;
        }
        MpiException failure = transfer instanceof Mismatches.Tolerant receive
                ? protocol().mismatches.in(receive)
                : transfer.failure();
        if (failure != null) {
            fail(failure);
        } else if (resumeWith != null && isReached()) {
            mailTo(resumeWith);
            resumeWith = null;
        }
    }

    void onStall() {
        MpiException mismatch = protocol().mismatches.inStalledCall(tag, fingerprint, phases);
        if (mismatch != null) {
            fail(mismatch);
        }
    }

    /** Ranks go on with a non-blocking call whatever they wait for, so any of them could be the one that is missing. */
    List<WaitDependency> dependencies() {
        String name = call().collective.label(call().isBlocking);
        long context = protocol().context;
        List<WaitDependency> messages = workspace.dependencies();
        if (call().isBlocking || messages.isEmpty()) {
            return messages.stream()
                    .map(message -> WaitDependency.joint(name, context, IntStream.of(message.peer())))
                    .toList();
        }
        return List.of(
                WaitDependency.joint(name, context, protocol().members.peers().filter(peer -> peer != rank.number())));
    }

    void succeed() {
        CollectiveCall ended = call();
        CollectiveProtocol owner = protocol();
        MpiException mismatch = owner.mismatches.inEarlierCall();
        if (mismatch != null) {
            fail(mismatch);
            return;
        }
        owner.plans.onRun(Objects.requireNonNull(plan));
        // A spare run must not keep a closed communicator's plans and actor.
        call = null;
        protocol = null;
        plan = null;
        try {
            owner.onEnded(this, workspace.isWorthKeeping());
        } finally {
            ended.end(null);
        }
    }

    /** Ends the call at once. A failed run is never used again, since it may still lie in a mailbox. */
    void fail(MpiException cause) {
        if (!hasFailed) {
            hasFailed = true;
            try {
                // The revocation goes first, so that the others learn why these transfers stop.
                protocol().abandon(cause);
                workspace.abandonTransfers(cause);
                protocol().onEnded(this, false);
            } finally {
                // Not even the rank's breakdown would end it later.
                call().end(cause);
            }
        }
    }

    private CollectiveProtocol protocol() {
        return Objects.requireNonNull(protocol);
    }

    private CollectiveCall call() {
        return Objects.requireNonNull(call);
    }
}
