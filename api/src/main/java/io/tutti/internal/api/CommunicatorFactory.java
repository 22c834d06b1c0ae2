package io.tutti.internal.api;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.protocol.CollectiveCall;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.PeerTable;
import io.tutti.internal.runtime.messaging.Members;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ways to make one context from another. Each returns nothing on a rank that is left out. */
public final class CommunicatorFactory {
    /** The color of a rank that joins no part of a split. */
    public static final int NO_COLOR = -1;

    private static final Members NOBODY = new Members();

    private CommunicatorFactory() {}

    public static Optional<CommunicatorState> split(CommunicatorState parent, int color, int key) {
        long creation = parent.nextCreation();
        Choices choices = Choices.gather(parent, color, key);
        if (color == NO_COLOR) {
            return Optional.empty();
        }
        Members others = parent.isInter() ? choices.part(parent.addressees, color) : null;
        return others != null && others.size() == 0
                ? Optional.empty()
                : Optional.of(parent.child(creation, choices.part(parent.members, color), others, null));
    }

    /** The color that ranks share if they share memory. */
    public static int node(CommunicatorState context) {
        return context.instance.rank.peerTable().nodeOf(context.instance.rank.number());
    }

    /** All ranks call it, each with a subgroup that all its members name too. Within a group it sends nothing. */
    public static Optional<CommunicatorState> subset(
            CommunicatorState parent, Members group, @Nullable Neighbors neighbors) {
        checkWithin(parent, group);
        int rank = group.rankOf(parent.instance.rank.number());
        if (parent.isInter()) {
            return split(parent, rank == Members.ABSENT ? NO_COLOR : 0, rank);
        }
        long creation = parent.nextCreation();
        return rank == Members.ABSENT ? Optional.empty() : Optional.of(parent.child(creation, group, null, neighbors));
    }

    /** Only the members call it. Their first picks the id, so no rank has to count such calls. */
    public static CommunicatorState ofGroup(CommunicatorState parent, Members group, String tag) {
        return ofGroup(parent, group, Handshake.within(parent, purpose(parent, tag), group.peers()));
    }

    /** The same for a session, which does not depend on what becomes of the world communicator. */
    public static CommunicatorState ofGroup(MpiInstance instance, Members group, String tag) {
        CommunicatorState world = instance.world();
        return ofGroup(world, group, Handshake.among(instance, purpose(world, tag), group.peers()));
    }

    private static CommunicatorState ofGroup(CommunicatorState parent, Members group, Handshake handshake) {
        checkIntra(parent);
        checkWithin(parent, group);
        MpiInstance instance = parent.instance;
        checkMember(instance, group);
        return parent.tracer().call("fromGroup", () -> {
            Handshake.Terms terms =
                    handshake.spread(group, 0, () -> new Handshake.Terms(instance.freshCreation(), NOBODY));
            return parent.child(terms.creation(), group, null, null);
        });
    }

    /** Joins two communicators. Only the leader uses the bridge, its rank of the other leader, and the tag. */
    public static CommunicatorState connect(
            CommunicatorState local, int leader, @Nullable CommunicatorState bridge, int otherLeader, int tag) {
        checkIntra(local);
        local.checkRank(leader, "local leader", ErrorClass.RANK);
        Handshake within = Handshake.within(local, local.nextCreation(), IntStream.empty());
        return joined(local, local.members, within.spread(local.members, leader, () -> {
            CommunicatorState across = Arguments.present(bridge, "bridge", ErrorClass.COMM);
            across.checkOpen();
            return new Handshake(local.instance, across.id + ContextIds.INTERNAL, Arguments.tag(tag))
                    .swap(local.members, across.peerOf(otherLeader, "remote leader"));
        }));
    }

    /** Joins two groups that know each other. */
    public static CommunicatorState connect(CommunicatorState world, Members local, Members remote, String tag) {
        checkMember(world.instance, local);
        checkDisjoint(local, remote);
        Handshake handshake = Handshake.among(
                world.instance,
                purpose(world, tag),
                inFixedOrder(world.instance, local, remote).peers());
        return world.tracer()
                .call(
                        "fromGroups",
                        () -> joined(
                                world,
                                local,
                                handshake.spread(local, 0, () -> handshake.swap(local, remote.peerAt(0)))));
    }

    static CommunicatorState joined(CommunicatorState parent, Members local, Handshake.Terms terms) {
        checkDisjoint(local, terms.others());
        return parent.child(terms.creation(), local, terms.others(), null);
    }

    public static CommunicatorState merge(CommunicatorState inter, boolean high) {
        long creation = inter.nextCreation();
        Members all = Choices.gather(inter, 0, high ? 1 : 0)
                .part(inFixedOrder(inter.instance, inter.members, inter.addressees), 0);
        return inter.child(creation, all, null, null);
    }

    /** Merges without a message, for groups of which one knows that it is high and the other that it is not. */
    static CommunicatorState mergeAsAgreed(CommunicatorState inter, boolean high) {
        Members all = high
                ? CommunicatorState.join(inter.addressees, inter.members)
                : CommunicatorState.join(inter.members, inter.addressees);
        return inter.child(inter.nextCreation(), all, null, null);
    }

    /** Two groups as one, which the ranks of both see alike. */
    static Members inFixedOrder(MpiInstance instance, Members one, Members other) {
        PeerTable peerTable = instance.rank.peerTable();
        return peerTable.identityOf(one.peerAt(0)) < peerTable.identityOf(other.peerAt(0))
                ? CommunicatorState.join(one, other)
                : CommunicatorState.join(other, one);
    }

    private static long purpose(CommunicatorState parent, String tag) {
        return ContextIds.derive(
                parent.id + ContextIds.INTERNAL,
                Arguments.present(tag, "tag", ErrorClass.TAG).chars());
    }

    static void checkIntra(CommunicatorState context) {
        if (context.isInter()) {
            throw new MpiException(ErrorClass.COMM, "this needs an intracommunicator");
        }
    }

    private static void checkWithin(CommunicatorState parent, Members group) {
        group.peers()
                .filter(peer -> parent.members.rankOf(peer) == Members.ABSENT)
                .forEach(peer -> {
                    throw new MpiException(ErrorClass.GROUP, "rank " + peer + " of the job is not in the communicator");
                });
    }

    private static void checkMember(MpiInstance instance, Members group) {
        if (group.rankOf(instance.rank.number()) == Members.ABSENT) {
            throw new MpiException(ErrorClass.GROUP, "this rank is not in the group");
        }
    }

    private static void checkDisjoint(Members local, Members remote) {
        if (remote.size() == 0) {
            throw new MpiException(ErrorClass.GROUP, "the remote group is empty");
        }
        remote.peers().filter(peer -> local.rankOf(peer) != Members.ABSENT).forEach(peer -> {
            throw new MpiException(ErrorClass.GROUP, "rank " + peer + " of the job is in both groups");
        });
    }

    /** The color and the key of every rank of a communicator, in both groups if it has two. */
    private static final class Choices {
        private final Members ranks;
        private final int[] pairs;

        private Choices(CommunicatorState context, int color, int key) {
            ranks = context.members;
            pairs = new int[2 * ranks.size()];
            context.run(new CollectiveCall(context.protocol(), true)
                    .of(Collective.ALLGATHER, Region.of(Buffer.of(new int[] {color, key})), Region.of(Buffer.of(pairs)))
                    .sized(2 * Integer.BYTES, 2 * Integer.BYTES));
        }

        static Choices gather(CommunicatorState context, int color, int key) {
            if (!context.isInter()) {
                return new Choices(context, color, key);
            }
            CommunicatorState both = context.child(
                    context.nextCreation(),
                    inFixedOrder(context.instance, context.members, context.addressees),
                    null,
                    null);
            context.awaitAllHave(both);
            try {
                return new Choices(both, color, key);
            } finally {
                both.close();
            }
        }

        /** The candidates of one color, by key and then in their old order. */
        Members part(Members candidates, int color) {
            return new Members(candidates
                    .peers()
                    .filter(peer -> pairs[2 * ranks.rankOf(peer)] == color)
                    .boxed()
                    .sorted(Comparator.comparingInt(peer -> pairs[2 * ranks.rankOf(peer) + 1]))
                    .mapToInt(Integer::intValue)
                    .toArray());
        }
    }
}
