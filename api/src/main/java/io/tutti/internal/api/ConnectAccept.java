package io.tutti.internal.api;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.control.net.PortListener.LeaderChannel;
import io.tutti.internal.runtime.GuestTree;
import io.tutti.internal.runtime.PeerTable;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.transport.LinkException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** Joins a communicator to one that it has no link to. Whatever fails on one of its ranks fails on all. */
public final class ConnectAccept implements AutoCloseable {
    private static final String FAILED = "!";

    /** How the root gets in touch with the other side's. It returns nothing if it has given up waiting. */
    public interface Opening {
        Optional<LeaderChannel> open() throws IOException;
    }

    private interface Step {
        String take() throws IOException;
    }

    private final CommunicatorState context;
    private final CollectiveCalls collectives;
    private final PeerTable peerTable;
    private final ErrorClass errorClass;
    private final int root;
    private final List<Integer> others = new ArrayList<>();
    private @Nullable LeaderChannel call;
    private String creation = "";
    private @Nullable GuestTree tree;
    private boolean isCommitted;

    /** The ranks take their steps together through the collectives of {@code context}. */
    public ConnectAccept(CommunicatorState context, int root, ErrorClass errorClass) {
        CommunicatorFactory.checkIntra(context);
        this.context = context;
        this.root = context.checkRank(root, "root", ErrorClass.ROOT);
        this.errorClass = errorClass;
        collectives = new CollectiveCalls(context);
        peerTable = context.instance.rank.peerTable();
    }

    /**
     * Takes all steps, and returns the context of the intercommunicator, or nothing if the opening has given up.
     *
     * @param parent has the same ranks, and passes on its trace and its object policy
     */
    public Optional<CommunicatorState> make(CommunicatorState parent, Opening opening) {
        try {
            return prepare(opening) ? Optional.of(commit(parent)) : Optional.empty();
        } finally {
            close();
        }
    }

    /** Makes the ranks of both sides known to each other. Returns false if the opening has given up. */
    boolean prepare(Opening opening) {
        boolean isRoot = root == context.rank();
        List<String> cards = together(peerTable::card);
        String answer = together(() -> isRoot ? swap(opening, cards) : "").get(root);
        if (answer.isEmpty()) {
            return false;
        }
        List<String> theirs = answer.lines().skip(1).toList();
        creation = answer.lines().findFirst().orElseThrow();
        together(() -> {
            for (String card : theirs) {
                others.add(peerTable.admit(card));
            }
            tree = peerTable.watch(
                    creation, Stream.concat(cards.stream(), theirs.stream()).toList());
            return "";
        });
        // Nobody may send before everybody on both sides knows the sender.
        together(() -> isRoot ? String.join("", swapAtRoot(List.of())) : "");
        return true;
    }

    /** Gives the other side's root some texts, and returns its own. */
    List<String> swapAtRoot(List<String> texts) throws IOException {
        return Objects.requireNonNull(call).swap(texts);
    }

    /** Returns the context of the intercommunicator, and begins to hear of its ranks. It sends nothing to its own. */
    CommunicatorState commit(CommunicatorState parent) {
        Members remote = new Members(others.stream().mapToInt(Integer::intValue).toArray());
        CommunicatorState joined = CommunicatorFactory.joined(
                parent, context.members, new Handshake.Terms(Long.parseLong(creation), remote));
        isCommitted = true;
        tree().start();
        return joined;
    }

    GuestTree tree() {
        return Objects.requireNonNull(tree);
    }

    /** The peers of the other side that this rank has come to know. */
    List<Integer> others() {
        return others;
    }

    /** Hangs up, and drops what was prepared and not committed. */
    @Override
    public void close() {
        CloseHelper.close(call);
        if (!isCommitted) {
            context.progress.enter();
            try {
                peerTable.connections().remove(creation);
            } finally {
                context.progress.exit();
            }
        }
    }

    /** A number that both sides share, and then the other side's cards, each on a line. Empty if nobody came. */
    private String swap(Opening opening, List<String> cards) throws IOException {
        long offer = context.instance.freshCreation();
        List<String> ours = new ArrayList<>(cards);
        ours.add(0, String.valueOf(offer));
        call = opening.open().orElse(null);
        if (call == null) {
            return "";
        }
        List<String> theirs = new ArrayList<>(swapAtRoot(ours));
        theirs.set(0, String.valueOf(offer + Long.parseLong(theirs.get(0))));
        return String.join("\n", theirs);
    }

    /** Takes a step on every rank, and returns all results. */
    private List<String> together(Step step) {
        String own;
        try {
            own = step.take();
        } catch (IOException | MpiException | LinkException e) {
            own = FAILED + Objects.requireNonNullElse(e.getMessage(), "the other job has hung up");
        }
        List<String> results = new ObjectCalls<String>(collectives, String.class).allgather(own);
        for (String result : results) {
            if (result.startsWith(FAILED)) {
                throw new MpiException(errorClass, result.substring(FAILED.length()));
            }
        }
        return results;
    }
}
