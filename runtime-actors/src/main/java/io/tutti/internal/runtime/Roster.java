package io.tutti.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.bootstrap.JobListener;
import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.runtime.control.Lifelines;
import io.tutti.internal.runtime.control.Network;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Who a rank's peers are. Those of its own job are numbered by their ranks. Guests, the ranks of other jobs, follow in
 * the order in which this rank met them, so only identities mean the same everywhere.
 */
public final class Roster {
    /** An identity is a hash of the job in the high bits, and a rank or a node in these. */
    private static final long NUMBER_BITS = 0xFFF;

    private record Guest(long identity, int node) {}

    private final Rank rank;
    private final Placement placement;
    private final JobListener membership;
    private final long job;
    private final List<Guest> guests = new CopyOnWriteArrayList<>();
    private final Map<Long, Integer> guestPeers = new ConcurrentHashMap<>();

    // Guarded by the progress lock.
    private @Nullable Lifelines lifelines;
    private String card = "";

    Roster(Rank rank, JobListener membership) {
        this.rank = rank;
        this.membership = membership;
        placement = rank.placement();
        UUID hash = UUID.nameUUIDFromBytes(placement.secret().getBytes(UTF_8));
        job = (hash.getMostSignificantBits() ^ hash.getLeastSignificantBits()) & ~NUMBER_BITS;
    }

    /** Orders the ranks of one job as their ranks do. */
    public long identityOf(int peer) {
        return isGuest(peer) ? guests.get(peer - placement.size()).identity : job + peer;
    }

    public int peerOf(long identity) {
        Integer peer =
                (identity & ~NUMBER_BITS) == job ? Integer.valueOf((int) (identity - job)) : guestPeers.get(identity);
        if (peer == null) {
            throw new MpiException(ErrorClass.GROUP, "the group has a rank of a job that this one has not met");
        }
        return peer;
    }

    /** A number that peers share if they share memory, which those of different jobs never do. Never negative. */
    public int nodeOf(int peer) {
        return isGuest(peer)
                ? guests.get(peer - placement.size()).node
                : shortened(job + placement.nodes().get(peer));
    }

    private boolean isGuest(int peer) {
        return peer >= placement.size();
    }

    private static int shortened(long identity) {
        return (int) identity & 0x3FFF_FFFF;
    }

    /** Where other jobs reach this rank. A job on one host stays on loopback unless an interface is chosen. */
    public InetAddress address() throws IOException {
        Network network = Network.of(rank.settings());
        boolean isChosen =
                placement.address().isLoopbackAddress() && !network.interfaces().isEmpty();
        return isChosen ? network.addresses().get(0) : placement.address();
    }

    /** What the ranks of other jobs {@link #admit}. The first call opens this rank to them. */
    public String card() throws IOException {
        rank.progress().enter();
        try {
            if (lifelines == null) {
                long identity = identityOf(placement.rank());
                String link = rank.messaging().openToGuests(shortened(identity), address());
                lifelines = new Lifelines(Network.of(rank.settings()), address(), membership);
                card = identity + " " + nodeOf(placement.rank()) + " " + link + " " + lifelines.card();
            }
            return card;
        } finally {
            rank.progress().exit();
        }
    }

    /** Returns the peer that a card stands for, which is new unless they have met. Needs {@link #card} first. */
    public int admit(String other) throws IOException {
        String[] words = other.split(" ", -1);
        long identity = Long.parseLong(words[0]);
        rank.progress().enter();
        try {
            if (lifelines != null && (identity & ~NUMBER_BITS) != job && !guestPeers.containsKey(identity)) {
                int peer = rank.messaging().addGuest(shortened(identity), words[2]);
                guests.add(new Guest(identity, Integer.parseInt(words[1])));
                guestPeers.put(identity, peer);
                lifelines.watch(peer, words[3]);
            }
            return peerOf(identity);
        } finally {
            rank.progress().exit();
        }
    }

    /** No launcher judges guests, so each rank goes by its own suspicion. */
    void accuse(int peer, String cause) {
        if (isGuest(peer)) {
            membership.onFailed(peer, cause);
        } else {
            rank.bootstrap().accuse(peer, cause);
        }
    }

    void leave() {
        if (lifelines != null) {
            lifelines.leave();
        }
    }

    void close() {
        if (lifelines != null) {
            lifelines.close();
        }
    }
}
