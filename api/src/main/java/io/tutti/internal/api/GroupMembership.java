package io.tutti.internal.api;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.control.group.Announcement;
import io.tutti.internal.control.group.DirectoryClient;
import io.tutti.internal.control.net.PortListener;
import io.tutti.internal.runtime.GuestTree;
import io.tutti.internal.runtime.PeerTable;
import io.tutti.internal.runtime.recovery.Agreement;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in an elastic group. All that changes the group is decided by agreements, so the members that are
 * left have the same view whoever fails meanwhile. One thread at a time uses it, but any may close it.
 */
public final class GroupMembership implements AutoCloseable {
    // The flags of an agreement, which hold if they do on all members.
    private static final int IS_INTACT = 1;
    private static final int HAS_NO_NEWCOMER = 2;
    private static final int IS_NOT_EVICTED = 4;
    private static final int IS_PREPARED = 1;

    /** How long each step of a newcomer may hold up the group. One that is too slow comes again. */
    private static final Duration NEWCOMER_PATIENCE = Duration.ofSeconds(5);

    private final DirectoryClient directory;
    private final String terms;
    private final PeerTable peerTable;

    /** The directory may go on naming these ports for a moment, or for a deadline if their owner is silent. */
    private final Set<String> calledPorts = new HashSet<>();

    /** For the agreements, and out of the program's reach. */
    private CommunicatorState control;

    /** The program's, with the same ranks. */
    private CommunicatorState context;

    /** The one in which the latest newcomer came. It has all members, and so takes the place of the one before. */
    private @Nullable GuestTree tree;

    private Set<Long> identities;
    private long updates;

    GroupMembership(
            DirectoryClient directory,
            String terms,
            CommunicatorState control,
            @Nullable GuestTree tree,
            long updates) {
        this.directory = directory;
        this.terms = terms;
        this.control = control;
        this.tree = tree;
        this.updates = updates;
        peerTable = control.instance.rank.peerTable();
        context = control.duplicate();
        identities = identities();
        announce();
    }

    /** The context of the program's communicator. The program closes it. */
    public CommunicatorState context() {
        return context;
    }

    /**
     * Drops the members that are gone, and takes in a newcomer if one waits. Returns whether there is a new {@link
     * #context}. If it throws, this member has lost its place.
     *
     * @param hasLostPeer whether a call on the context has failed because a member is gone
     */
    public boolean update(boolean hasLostPeer) {
        if (hasLostPeer && !context.isClosed()) {
            // Others may be waiting for what this member was to send after that call.
            revoke(context);
        }
        int own = (isIntact() ? IS_INTACT : 0)
                | (control.rank() == 0 && nextPort().isPresent() ? 0 : HAS_NO_NEWCOMER)
                | (directory.eviction().isPresent() ? 0 : IS_NOT_EVICTED);
        Agreement agreement = agree(own);
        long flags = agreement.decision().flags();
        if ((flags & IS_NOT_EVICTED) == 0) {
            throw new MpiException(
                    ErrorClass.PROC_ABORTED,
                    "the group has ended: " + directory.eviction().orElse("another group has the address"));
        }
        updates++;
        CommunicatorState before = control;
        if ((flags & IS_INTACT) == 0 || !agreement.decision().gone().isEmpty()) {
            replaceControl(new RecoveryCalls(control).survivorsOf(agreement));
        }
        if ((flags & HAS_NO_NEWCOMER) == 0) {
            admit();
        }
        boolean hasChanged = !control.equals(before);
        if (hasChanged) {
            context = control.duplicate();
            identities = identities();
        }
        announce();
        return hasChanged;
    }

    private boolean isIntact() {
        return !context.isClosed()
                && !context.progress.inspect(() -> context.messaging.faults().isRevoked(context.id)
                        || context.messaging.faults().isRevoked(context.id + ContextIds.COLLECTIVE));
    }

    private Optional<String> nextPort() {
        List<String> ports = directory.newcomerPorts();
        calledPorts.retainAll(ports);
        return ports.stream().filter(port -> !calledPorts.contains(port)).findFirst();
    }

    private void admit() {
        // A failure spoils the collectives of the context that it happens in.
        CommunicatorState scratch = control.duplicate();
        try (ConnectAccept steps = new ConnectAccept(scratch, 0, ErrorClass.PORT)) {
            boolean isPrepared = false;
            try {
                isPrepared = steps.prepare(this::callNewcomer);
            } catch (MpiException newcomerOrMemberLost) {
                revoke(scratch);
            }
            if ((agree(isPrepared ? IS_PREPARED : 0).decision().flags() & IS_PREPARED) == 0) {
                steps.others().forEach(newcomer -> peerTable.dismiss(newcomer, "it was not taken into the group"));
                return;
            }
            if (control.rank() == 0) {
                confirm(steps);
            }
            replaceControl(merge(steps, control, false));
            replaceTree(steps.tree());
        } finally {
            scratch.close();
        }
    }

    private Optional<PortListener.LeaderChannel> callNewcomer() throws IOException {
        Optional<String> port = nextPort();
        if (port.isEmpty()) {
            return Optional.empty();
        }
        calledPorts.add(port.get());
        return Optional.of(PortListener.connect(port.get(), NEWCOMER_PATIENCE));
    }

    private void confirm(ConnectAccept steps) {
        try {
            steps.swapAtRoot(List.of(String.valueOf(updates)));
        } catch (IOException gone) {
            // It is a member by now, and the others will find that it has failed.
        }
    }

    /** Commits the steps, and returns the context of the members followed by the newcomer. */
    static CommunicatorState merge(ConnectAccept steps, CommunicatorState parent, boolean isNewcomer) {
        CommunicatorState both = steps.commit(parent);
        try {
            return CommunicatorFactory.mergeAsAgreed(both, isNewcomer);
        } finally {
            both.close();
        }
    }

    private Agreement agree(int flags) {
        Agreement agreement = control.progress.inspect(() -> new RecoveryCalls(control).newAgreement(flags));
        control.run(agreement);
        // It would otherwise go on as a group of one, having lost touch with all others.
        Optional<String> expulsion = tree == null ? Optional.empty() : tree.expulsion();
        if (expulsion.isPresent()) {
            throw new MpiException(
                    ErrorClass.PROC_ABORTED,
                    "the group has gone on without this member: "
                            + expulsion.get().replaceFirst("^rank \\d+", "it"));
        }
        return agreement;
    }

    private void replaceControl(CommunicatorState next) {
        control.close();
        control = next;
    }

    private void replaceTree(GuestTree next) {
        GuestTree last = tree;
        tree = next;
        if (last != null) {
            locked(() -> peerTable.connections().leave(last));
        }
    }

    private void revoke(CommunicatorState revoked) {
        locked(new RecoveryCalls(revoked)::revoke);
    }

    private void locked(Runnable body) {
        control.progress.enter();
        try {
            body.run();
        } finally {
            control.progress.exit();
        }
    }

    private Set<Long> identities() {
        return control.members.peers().mapToObj(peerTable::identityOf).collect(Collectors.toUnmodifiableSet());
    }

    private void announce() {
        directory.announce(new Announcement.Member(terms, updates, identities));
    }

    /** Gives the address up. The others learn that this member has left when its rank closes. */
    @Override
    public void close() {
        directory.close();
    }
}
