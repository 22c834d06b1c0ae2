package io.tutti.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.control.JobListener;
import io.tutti.internal.control.Placement;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.Network;
import io.tutti.internal.runtime.bootstrap.Bootstraps;
import java.io.IOException;
import java.net.InetAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Who a rank's peers are. Those of its own job are numbered by their ranks. Guests, the ranks of other jobs, follow in
 * the order in which this rank met them, so only identities mean the same everywhere.
 */
public final class PeerTable implements JobListener {
    /** An identity is a hash of the job in the high bits, and a rank or a node in these. */
    private static final long NUMBER_BITS = 0xFFF;

    private static final int SHORT_BITS = 30;

    private record Guest(long identity, int node) {}

    private final Rank rank;
    private final Placement placement;
    private final JobListener membership;
    private final long job;
    private final Map<Integer, Guest> guests = new ConcurrentHashMap<>();
    private final Map<Long, Integer> guestPeers = new ConcurrentHashMap<>();

    private final Map<Integer, String> verdicts = new ConcurrentHashMap<>();
    private final AtomicLong dropped = new AtomicLong();

    private final JobConnections connections;

    /** Guarded by the progress lock. Empty until this rank is open to guests. */
    private String card = "";

    /** What this rank and its guests go by on their links. Guarded by the progress lock. */
    private final Set<Integer> sessions = new HashSet<>();

    private volatile @Nullable InetAddress chosenAddress;

    PeerTable(Rank rank, JobListener membership) {
        this.rank = rank;
        this.membership = membership;
        placement = rank.placement();
        connections = new JobConnections(rank, membership);
        UUID hash = UUID.nameUUIDFromBytes(placement.job().getBytes(UTF_8));
        job = (hash.getMostSignificantBits() ^ hash.getLeastSignificantBits()) & ~NUMBER_BITS;
    }

    public JobConnections connections() {
        return connections;
    }

    /** Orders the ranks of one job as their ranks do. */
    public long identityOf(int peer) {
        return isGuest(peer) ? guest(peer).identity : job + peer;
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
                ? guest(peer).node
                : shortened(job + placement.nodes().get(peer));
    }

    private Guest guest(int peer) {
        Guest guest = guests.get(peer);
        if (guest == null) {
            throw new MpiException(ErrorClass.PROC_FAILED, "the group has a rank of another job that is gone");
        }
        return guest;
    }

    boolean isGuest(int peer) {
        return peer >= placement.size();
    }

    /** Distinct within a job. All its bits tell jobs apart, since a rank may meet thousands of them. */
    private static int shortened(long identity) {
        return (int) ((identity >>> (Long.SIZE - SHORT_BITS)) + (identity & NUMBER_BITS)) & ((1 << SHORT_BITS) - 1);
    }

    /** Takes the place of what {@link #address} would find. Call it before {@link #card}. */
    public void chooseAddress(InetAddress address) {
        chosenAddress = address;
    }

    /**
     * Where other jobs reach this rank. A job on one host stays on loopback, unless its parent is not there or an
     * interface is chosen.
     */
    public InetAddress address() throws IOException {
        InetAddress chosen = chosenAddress;
        if (chosen != null) {
            return chosen;
        }
        String parent = rank.settings().environment().get(Bootstraps.PARENT);
        if (parent != null && placement.address().isLoopbackAddress()) {
            return Network.addressTowards(ControlAddress.parse(parent).endpoint());
        }
        Network network = rank.settings().network();
        boolean isChosen =
                placement.address().isLoopbackAddress() && !network.interfaces().isEmpty();
        return isChosen ? network.addresses().get(0) : placement.address();
    }

    /** What the ranks of other jobs {@link #admit}. The first call opens this rank to them. */
    public String card() throws IOException {
        rank.progress().enter();
        try {
            if (card.isEmpty()) {
                long identity = identityOf(placement.rank());
                String link = rank.messaging().guests().open(shortened(identity), address());
                sessions.add(shortened(identity));
                card = identity + " " + nodeOf(placement.rank()) + " " + link + " " + connections.open(address());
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
            if (!card.isEmpty() && (identity & ~NUMBER_BITS) != job && !guestPeers.containsKey(identity)) {
                if (!sessions.add(shortened(identity))) {
                    throw new IOException("by a rare chance two jobs have drawn the same number; start one anew");
                }
                int peer = rank.messaging().guests().add(shortened(identity), words[2]);
                guests.put(peer, new Guest(identity, Integer.parseInt(words[1])));
                guestPeers.put(identity, peer);
            }
            return peerOf(identity);
        } finally {
            rank.progress().exit();
        }
    }

    /** Drops all that is known of a guest that is gone, and whose link is released. Needs the progress lock. */
    void forget(int peer) {
        long identity = Objects.requireNonNull(guests.remove(peer)).identity;
        guestPeers.remove(identity);
        sessions.remove(shortened(identity));
        rank.messaging().guests().forget(peer, shortened(identity));
    }

    /** Counts a guest as failed, here alone, so that it will be forgotten. */
    public void dismiss(int guest, String cause) {
        membership.onFailed(guest, cause);
    }

    /**
     * Prepares to hear what becomes of the guests among these ranks, which have all been {@linkplain #admit admitted}.
     * Returns their tree, whose start must wait until all of them have come this far.
     *
     * @param name the same on all of them, and new
     */
    public GuestTree watch(String name, List<String> cards) throws IOException {
        SortedMap<Long, ControlAddress> members = new TreeMap<>();
        for (String each : cards) {
            String[] words = each.split(" ", -1);
            members.put(Long.valueOf(words[0]), ControlAddress.parse(words[3]));
        }
        List<Integer> peers = members.keySet().stream().map(this::peerOf).toList();
        List<ControlAddress> addresses = List.copyOf(members.values());
        rank.progress().enter();
        try {
            return connections.add(name, peers, addresses);
        } finally {
            rank.progress().exit();
        }
    }

    /** Counts a caller at one of this rank's ports that was not let in. */
    public void countDropped() {
        dropped.incrementAndGet();
    }

    /** How many control messages were malformed, or came from strangers. */
    public long droppedControlMessages() {
        return dropped.get() + rank.bootstrap().droppedMessages() + connections.droppedMessages();
    }

    /** Why a rank of this job has failed, or null. It is known even while no thread polls, and needs no lock. */
    public @Nullable String verdictOn(int peer) {
        return verdicts.get(peer);
    }

    @Override
    public void onLeft(int peer) {
        membership.onLeft(peer);
    }

    @Override
    public void onFailed(int peer, String cause) {
        verdicts.putIfAbsent(peer, cause);
        membership.onFailed(peer, cause);
    }

    @Override
    public void onJobFailed(String cause) {
        membership.onJobFailed(cause);
    }

    /** No launcher judges guests, so a rank goes by its own suspicion, and passes it on. */
    void accuse(int peer, String cause) {
        if (isGuest(peer)) {
            membership.onFailed(peer, cause);
            connections.accuse(peer, cause);
        } else {
            rank.bootstrap().accuse(peer, cause);
        }
    }
}
