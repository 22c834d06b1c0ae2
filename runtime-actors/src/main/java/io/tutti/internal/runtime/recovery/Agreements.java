package io.tutti.internal.runtime.recovery;

import io.tutti.error.MpiException;
import io.tutti.internal.runtime.actors.Actors;
import io.tutti.internal.runtime.messaging.Faults;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.messaging.Messaging;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A rank's agreements. It hands each the votes and the news that concern it. Needs the progress lock. */
public final class Agreements implements Faults.Observer {
    final Messaging messaging;
    final Actors actors;
    private final Map<Long, Agreement> running = new HashMap<>();

    /** Votes for agreements that this rank has not come to. Only a failure leaves a few that came too late. */
    private final Map<Long, List<Agreement.Command>> early = new HashMap<>();

    public Agreements(Messaging messaging, Actors actors) {
        this.messaging = messaging;
        this.actors = actors;
        messaging.faults().observe(this);
    }

    /**
     * An agreement that is not yet started.
     *
     * @param id the same on all members, and never used again
     * @param acknowledged the failures that this rank has acknowledged
     */
    public Agreement on(long id, Members members, long flags, Members acknowledged) {
        return new Agreement(this, id, members, flags, acknowledged);
    }

    void add(long id, Agreement agreement) {
        running.put(id, agreement);
        Objects.requireNonNullElse(early.remove(id), List.<Agreement.Command>of())
                .forEach(agreement::tell);
    }

    void remove(long id) {
        running.remove(id);
    }

    @Override
    public boolean onVote(int peer, long id, byte[] bytes) {
        Vote vote = Vote.decode(bytes);
        if (vote == null) {
            return false;
        }
        Agreement agreement = running.get(id);
        if (agreement != null) {
            agreement.tell(new Agreement.Voted(peer, vote));
        } else if (vote.step() == Vote.Step.OFFER) {
            // Every other step follows this rank's own offer, so its agreement is over.
            early.computeIfAbsent(id, key -> new ArrayList<>()).add(new Agreement.Voted(peer, vote));
        }
        return true;
    }

    @Override
    public void onGone(int peer) {
        running.values().forEach(agreement -> agreement.tell(new Agreement.Gone(peer)));
    }

    @Override
    public void onEnd(MpiException cause) {
        List.copyOf(running.values()).forEach(agreement -> agreement.abandon(cause));
    }
}
