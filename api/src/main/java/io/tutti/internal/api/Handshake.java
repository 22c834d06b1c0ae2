package io.tutti.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.messaging.PeerFailure;
import io.tutti.internal.runtime.messaging.Send;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Messages by which ranks that share no communicator yet agree on one.
 *
 * @param channel the context that they travel in
 */
record Handshake(MpiInstance instance, long channel, int tag) {

    /** A message begins with this and has terms, or with the code of an error class and has a culprit and a reason. */
    private static final int SUCCESS = 0;

    /** What the ranks of a new communicator have to learn: a fresh number for its id, and the other group if any. */
    record Terms(long creation, Members others) {}

    /** A channel that only these members have, for those who name the same purpose. */
    static Handshake among(MpiInstance instance, long purpose, IntStream peers) {
        long channel = peers.mapToLong(instance.rank.peerTable()::identityOf).reduce(purpose, ContextIds::derive);
        return new Handshake(instance, channel + ContextIds.INTERNAL, 0);
    }

    /** The same in a communicator's own channel, so that it is revoked and closed with that. */
    static Handshake within(CommunicatorState parent, long purpose, IntStream peers) {
        int tag = (int) (among(parent.instance, purpose, peers).channel >>> (Integer.SIZE + 1));
        return new Handshake(parent.instance, parent.id + ContextIds.INTERNAL, tag);
    }

    /** Gives all members the terms that their leader makes, down a binary tree. If it cannot, they all fail. */
    Terms spread(Members members, int leader, Supplier<Terms> atLeader) {
        int size = members.size();
        int place = Math.floorMod(members.rankOf(instance.rank.number()) - leader, size);
        Terms terms;
        try {
            terms = place == 0 ? atLeader.get() : receive(members.peerAt((leader + (place - 1) / 2) % size));
        } catch (RuntimeException failure) {
            passDown(members, leader, place, encode(failure));
            throw failure;
        }
        passDown(members, leader, place, encode(terms));
        return terms;
    }

    private void passDown(Members members, int leader, int place, byte[] message) {
        for (int child = 2 * place + 1; child < Math.min(members.size(), 2 * place + 3); child++) {
            instance.world().run(newSend(message, members.peerAt((leader + child) % members.size())));
        }
    }

    /** Tells another group's leader of this group, and returns the terms for this one. */
    Terms swap(Members own, int otherLeader) {
        long offer = instance.freshCreation();
        ArrayReceive receive = newReceive(otherLeader);
        instance.world().run(new SendReceive(newSend(encode(new Terms(offer, own)), otherLeader), receive, () -> {}));
        Terms answer = parse(receive);
        return new Terms(offer + answer.creation, answer.others);
    }

    private Terms receive(int peer) {
        ArrayReceive receive = newReceive(peer);
        instance.world().run(receive);
        return parse(receive);
    }

    private byte[] encode(Terms terms) {
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + Long.BYTES * (1 + terms.others.size()));
        bytes.putInt(SUCCESS).putLong(terms.creation);
        terms.others.peers().mapToLong(instance.rank.peerTable()::identityOf).forEach(bytes::putLong);
        return bytes.array();
    }

    private byte[] encode(RuntimeException cause) {
        int self = instance.rank.number();
        PeerFailure failure = cause instanceof PeerFailure ofAnother
                ? ofAnother
                : new PeerFailure(
                        ErrorClass.COMM,
                        self,
                        "the call failed on rank " + self + " of the job: " + cause.getMessage());
        byte[] reason = String.valueOf(failure.getMessage()).getBytes(UTF_8);
        return ByteBuffer.allocate(2 * Integer.BYTES + reason.length)
                .putInt(failure.errorClass().code())
                .putInt(failure.culprit())
                .put(reason)
                .array();
    }

    private Send newSend(byte[] message, int peer) {
        return new Send(instance.rank.messaging()).to(channel, peer, tag, Region.of(Buffer.of(message)), false);
    }

    private ArrayReceive newReceive(int peer) {
        ArrayReceive receive = new ArrayReceive(instance.rank.messaging(), ObjectPolicy.DEFAULT);
        receive.from(channel, peer, tag, Region.EMPTY);
        return receive;
    }

    private Terms parse(ArrayReceive receive) {
        ByteBuffer bytes = ByteBuffer.wrap(receive.bytes());
        int outcome = bytes.getInt();
        if (outcome != SUCCESS) {
            throw PeerFailure.relayed(
                    receive.peer(),
                    instance.rank.placement().size(),
                    ErrorClass.ofCode(outcome),
                    bytes.getInt(),
                    UTF_8.decode(bytes).toString());
        }
        long creation = bytes.getLong();
        int[] peers = new int[bytes.remaining() / Long.BYTES];
        Arrays.setAll(peers, i -> instance.rank.peerTable().peerOf(bytes.getLong()));
        return new Terms(creation, new Members(peers));
    }
}
