package io.tutti.internal.collectives.protocol;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.schedule.Phase;
import io.tutti.internal.collectives.schedule.RankLayout;
import io.tutti.internal.collectives.selection.Planner;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.actors.PlainMailbox;
import io.tutti.internal.runtime.messaging.Envelope;
import io.tutti.internal.runtime.messaging.Members;
import java.util.ArrayList;
import java.util.List;
import org.apache.pekko.actor.typed.ActorRef;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of one communicator. Every call goes through its {@link CollectiveActor}, which starts with the
 * first. Calls are numbered in the order in which they start, and the number is the tag of their messages, so many can
 * be under way at once. When one fails, all later ones do, on every rank: the others may have gone either way.
 */
public final class CollectiveProtocol {
    /** Persistent calls keep their tags, so they have a range of their own. */
    private static final int PERSISTENT = 1 << 30;

    final long context;
    final Members members;
    final RankLayout layout;
    final PlanCache plans;
    final Mismatches mismatches;

    /** What each call begins with in the checking mode, and else null. */
    final @Nullable Phase comparison;

    private final Rank rank;
    private final CollectiveProtocols shared;
    private final List<ScheduleExecution> runs = new ArrayList<>();
    private @Nullable ActorRef<CollectiveActor.Command> actor;
    private int calls;
    private int persistentCalls;
    private boolean isClosed;
    private boolean isStopped;

    CollectiveProtocol(
            CollectiveProtocols shared,
            Rank rank,
            long context,
            Members members,
            RankLayout layout,
            CollectiveSettings settings) {
        this.shared = shared;
        this.rank = rank;
        this.context = context;
        this.members = members;
        this.layout = layout;
        plans = new PlanCache(new Planner(settings.rules(), layout));
        mismatches = new Mismatches(this, rank.messaging());
        comparison = settings.isChecking() ? Mismatches.comparison(layout) : null;
    }

    public RankLayout layout() {
        return layout;
    }

    public PlanCache plans() {
        return plans;
    }

    /** Fails all collectives on every rank, for a rank that cannot make a call that others wait in. Needs the lock. */
    public void abandon(MpiException cause) {
        rank.messaging().faults().revoke(context, members, cause);
    }

    /** The error for what Tutti's own code threw within a collective. */
    public static MpiException failureOf(Throwable thrown) {
        ErrorClass errorClass = thrown instanceof OutOfMemoryError ? ErrorClass.NO_MEM : ErrorClass.INTERN;
        return thrown instanceof MpiException error ? error : new MpiException(errorClass, thrown.toString(), thrown);
    }

    /** The error for what the program's operator threw. */
    public static MpiException failureOfOperator(Throwable thrown) {
        return thrown instanceof MpiException error
                ? error
                : new MpiException(ErrorClass.OP, "the operator threw " + thrown, thrown);
    }

    static boolean isPersistent(int tag) {
        return tag >= PERSISTENT;
    }

    /** How many calls have started from the one with this tag on, if that has ended; and else 0. */
    int callsSinceEnded(int tag) {
        int age = (calls - tag) & (PERSISTENT - 1);
        if (isPersistent(tag) || age >= PERSISTENT / 2) {
            return 0;
        }
        for (int i = 0; i < runs.size(); i++) {
            if (runs.get(i).tag() == tag) {
                return 0;
            }
        }
        return age;
    }

    int nextTag() {
        return calls++ & (PERSISTENT - 1);
    }

    int nextPersistentTag() {
        return PERSISTENT | (persistentCalls++ & (PERSISTENT - 1));
    }

    void submit(CollectiveCall call, int tag) {
        if (actor == null && !isClosed) {
            rank.messaging().faults().needAll(context, members);
        }
        MpiException obstacle =
                isClosed || isStopped ? stopped() : rank.messaging().obstacle(context, Envelope.ANY);
        if (obstacle != null) {
            call.end(obstacle);
            return;
        }
        if (actor == null) {
            actor = rank.actors().spawn(CollectiveActor.create(this, spansNodes()), "collectives", PlainMailbox.PROPS);
        }
        ScheduleExecution run = shared.lease();
        runs.add(run);
        try {
            run.begin(this, call, tag);
            run.mailTo(actor);
        } catch (MpiException e) {
            run.fail(e);
        }
    }

    private boolean spansNodes() {
        return layout.nodes().stream().distinct().count() > 1;
    }

    void onEnded(ScheduleExecution run, boolean isReusable) {
        runs.remove(run);
        if (isReusable) {
            shared.recycle(run);
        }
        if (isClosed && runs.isEmpty()) {
            stop();
        }
    }

    void onTeamFailed(Throwable cause) {
        rank.progress().tasks().supervisor().report(cause);
    }

    void onActorStopped() {
        isStopped = true;
        List.copyOf(runs).forEach(run -> run.fail(stopped()));
        if (isClosed) {
            rank.messaging().retireContext(context);
        }
    }

    private MpiException stopped() {
        MpiException breakdown = rank.messaging().faults().breakdown();
        if (breakdown != null && !isClosed) {
            return breakdown;
        }
        return new MpiException(
                ErrorClass.COMM,
                isClosed ? "the communicator is closed" : "the actor of the communicator's collectives has stopped");
    }

    /** Stops the actor at once, which fails the calls that are under way. Needs the lock. */
    void stop() {
        if (actor != null) {
            actor.tell(new CollectiveActor.Stop());
        }
    }

    /** Needs the lock. */
    public boolean hasCallsUnderWay() {
        return !runs.isEmpty();
    }

    /** Frees the actor once the calls under way have ended. Needs the lock. */
    public void close() {
        isClosed = true;
        if (actor == null) {
            rank.messaging().retireContext(context);
        } else if (runs.isEmpty()) {
            stop();
        }
    }
}
