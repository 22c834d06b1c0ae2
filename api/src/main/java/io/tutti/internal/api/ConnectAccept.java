package io.tutti.internal.api;

import io.tutti.Communicator;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.control.net.PortListener.LeaderChannel;
import io.tutti.internal.runtime.PeerTable;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.transport.LinkException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins a communicator to one that it has no link to. Whatever fails on one of its ranks fails on all. */
public final class ConnectAccept {
    private static final String FAILED = "!";

    /** How the root gets in touch with the other side's. */
    public interface Opening {
        LeaderChannel open() throws IOException;
    }

    private interface Step {
        String take() throws IOException;
    }

    private final Communicator local;
    private final CommunicatorState context;
    private final PeerTable peerTable;
    private final ErrorClass errorClass;
    private @Nullable LeaderChannel call;
    private String creation = "";
    private Runnable watching = () -> {};

    public ConnectAccept(Communicator local, CommunicatorState context, ErrorClass errorClass) {
        this.local = local;
        this.context = context;
        this.errorClass = errorClass;
        peerTable = context.instance.rank.peerTable();
    }

    /** Returns the context of the intercommunicator. */
    public CommunicatorState make(int root, Opening opening) {
        CommunicatorFactory.checkIntra(context);
        boolean isRoot = context.checkRank(root, "root", ErrorClass.ROOT) == context.rank();
        try {
            List<String> cards = together(peerTable::card);
            String answer = together(() -> isRoot ? swap(opening, cards) : "").get(root);
            List<String> theirs = answer.lines().skip(1).toList();
            creation = answer.lines().findFirst().orElseThrow();
            int[] peers = new int[theirs.size()];
            together(() -> {
                for (int i = 0; i < peers.length; i++) {
                    peers[i] = peerTable.admit(theirs.get(i));
                }
                watching = peerTable.watch(
                        creation, Stream.concat(cards.stream(), theirs.stream()).toList());
                return "";
            });
            // Nobody may send before everybody on both sides knows the sender.
            together(() -> isRoot ? String.join("", Objects.requireNonNull(call).swap(List.of())) : "");
            CommunicatorState joined = CommunicatorFactory.joined(
                    context, context.members, new Handshake.Terms(Long.parseLong(creation), new Members(peers)));
            watching.run();
            return joined;
        } catch (MpiException e) {
            dropTree();
            throw e;
        } finally {
            if (call != null) {
                call.close();
            }
        }
    }

    private void dropTree() {
        context.progress.enter();
        try {
            peerTable.connections().remove(creation);
        } finally {
            context.progress.exit();
        }
    }

    /** A number that both sides share, and then the other side's cards, each on a line. */
    private String swap(Opening opening, List<String> cards) throws IOException {
        long offer = context.instance.freshCreation();
        List<String> ours = new ArrayList<>(cards);
        ours.add(0, String.valueOf(offer));
        call = opening.open();
        List<String> theirs = new ArrayList<>(call.swap(ours));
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
        List<String> results = local.allgatherObjects(own, String.class);
        for (String result : results) {
            if (result.startsWith(FAILED)) {
                throw new MpiException(errorClass, result.substring(FAILED.length()));
            }
        }
        return results;
    }
}
