package io.tutti.internal.api;

import io.tutti.internal.collectives.protocol.Protocols;
import io.tutti.internal.collectives.selection.Rules;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.bootstrap.Bootstrap;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.messaging.Receive;
import io.tutti.internal.runtime.messaging.Send;
import io.tutti.internal.runtime.settings.Settings;
import java.util.ArrayDeque;
import java.util.Deque;

/** What all communicators of one rank share. */
public final class Instance {
    private static final long WORLD_CONTEXT = 0;

    final Rank rank;
    final Protocols protocols;
    final Statuses statuses = new Statuses();
    final Deque<Send> spareSends = new ArrayDeque<>();
    final Deque<Receive> spareReceives = new ArrayDeque<>();

    public Instance(Bootstrap bootstrap, Settings settings) {
        rank = Rank.join(bootstrap, settings);
        protocols = new Protocols(rank, Rules.builtIn());
    }

    public Rank rank() {
        return rank;
    }

    public Context world() {
        return new Context(
                this, WORLD_CONTEXT, Members.firstPeers(rank.placement().size()));
    }
}
