package io.tutti.system.compat;

import static mpi.MPI.INT;
import static mpi.MPI.OBJECT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import mpi.Datatype;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Message;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.User_function;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What is particular to {@code MPI.OBJECT}: counting, the serial filter and the limits. */
abstract class ObjectCases extends OnEachRank {
    private static final int TOO_LARGE = ErrorClass.VALUE_TOO_LARGE.code();

    private record Link(Link next) implements Serializable {}

    /** The ranks' {@code jdk.serialFilter} rejects it. */
    private record Forbidden() implements Serializable {}

    @Test
    void aProbeCountsObjects() {
        for (int count : ints(0, 1, 127, 128, 129, 5000)) {
            double[][] rows = new double[count][];
            Arrays.setAll(rows, i -> i % 2 == 0 ? new double[] {i, count} : null);
            Request send = comm.Isend(rows, 0, count, OBJECT, next, 0);
            double[][] got = new double[comm.Probe(previous, 0).Get_count(OBJECT)][];
            assertThat(comm.Recv(got, 0, got.length, OBJECT, previous, 0).Get_count(OBJECT))
                    .isEqualTo(count);
            assertThat(got).isEqualTo(rows);
            send.Wait();
        }
    }

    @Test
    void persistentRequestsSerialiseAtEachStart() {
        String[] slots = new String[2];
        Prequest[] both = {
            comm.Send_init(slots, 0, 1, OBJECT, next, 0), comm.Recv_init(slots, 1, 1, OBJECT, previous, 0)
        };
        for (String word : List.of("one", "two")) {
            slots[0] = word;
            both[0].Start();
            both[1].Start();
            Request.Waitall(both);
            assertThat(slots[1]).isEqualTo(word);
        }
    }

    @Test
    void badObjectsAreRefused() {
        fails(MPI.ERR_TYPE, () -> comm.Send(new Object[] {new Object()}, 0, 1, OBJECT, next, 0));
        fails(MPI.ERR_TYPE, () -> comm.Send(ints(1), 0, 1, OBJECT, next, 0));
        fails(MPI.ERR_BUFFER, () -> comm.Send(new Object[1], 1, 1, OBJECT, next, 0));
        Object[] words = {"a", "b"};
        fails(MPI.ERR_TRUNCATE, () -> comm.Sendrecv(words, 0, 2, OBJECT, rank, 0, words, 0, 1, OBJECT, rank, 0));
        fails(MPI.ERR_TYPE, () -> comm.Sendrecv(words, 0, 1, OBJECT, rank, 0, new Integer[1], 0, 1, OBJECT, rank, 0));
        fails(MPI.ERR_OP, () -> comm.Allreduce(words, 0, words, 0, 1, OBJECT, SUM));
    }

    @Test
    void aClaimedMessageDeliversObjects() {
        Message message = new Message();
        String[] got = new String[3];
        comm.send(new String[] {"a", null}, 2, OBJECT, next, 0);
        assertThat(message.mProbe(previous, 0, comm).getCount(OBJECT)).isEqualTo(2);
        fails(MPI.ERR_TYPE, () -> message.mRecv(new int[2], 2, OBJECT));
        assertThat(message.mRecv(got, 3, OBJECT).getCount(OBJECT)).isEqualTo(2);
        message.mProbe(PROC_NULL, 0, comm);
        assertThat(message.imRecv(got, 3, OBJECT).waitStatus().getCount(OBJECT)).isEqualTo(0);
        assertThat(got).isEqualTo(new String[] {"a", null, null});
    }

    @Test
    void sharedReferencesAndClassesSurvive() {
        List<Object> shared = new ArrayList<>(List.of(int.class, Link.class));
        Object[] slots = {shared, shared};
        comm.sendRecvReplace(slots, 2, OBJECT, next, 0, previous, 0);
        assertThat(slots[0]).isEqualTo(shared).isNotSameAs(shared).isSameAs(slots[1]);
    }

    @Test
    void objectsAreCombinedInRankOrderThroughDerivedTypes() {
        Op join = new Op(
                new User_function() {
                    @Override
                    public void Call(Object in, int inAt, Object inOut, int inOutAt, int count, Datatype type) {
                        for (int i : ints(0, 2)) {
                            ((String[]) inOut)[inOutAt + i] =
                                    ((String[]) in)[inAt + i] + ((String[]) inOut)[inOutAt + i];
                        }
                    }
                },
                false);
        String[] words = {"" + rank, "gap", "x"};
        comm.allReduce(words, 1, Datatype.Vector(2, 1, 2, OBJECT), join);
        assertThat(words).isEqualTo(new String[] {
            Arrays.toString(each(i -> i)).replaceAll("\\D", ""), "gap", "x".repeat(size)
        });
    }

    /** Every way for objects to get from a sender with no limits to a receiver with this policy. */
    private Stream<Executable> transfers(Object object, ObjectPolicy policy) {
        Object[] out = {object};
        Object[] in = new Object[size];
        Intracomm self = MPI.COMM_SELF.dup();
        Stream<Executable> receives = Stream.of(
                () -> self.Recv(in, 0, 1, OBJECT, 0, 0),
                () -> Request.waitAny(new Request[] {self.iRecv(in, 1, OBJECT, 0, 0)}),
                () -> {
                    Message message = new Message();
                    message.mProbe(0, 0, self);
                    message.mRecv(in, 1, OBJECT);
                });
        byte[] packed = new byte[10_000];
        self.pack(out, 1, OBJECT, packed, 0);
        for (int i = 0; i < 3; i++) {
            self.bSend(out, 1, OBJECT, 0, 0);
        }
        self.tutti().setObjectPolicy(policy);
        return Stream.concat(
                receives,
                Stream.of(
                        () -> self.unpack(packed, 0, in, 1, OBJECT),
                        () -> self.allGather(out, 1, OBJECT, in, 1, OBJECT),
                        () -> self.iGather(out, 1, OBJECT, in, 1, OBJECT, 0).waitFor(),
                        () -> self.allReduce(out, in, 1, OBJECT, userSum())));
    }

    @Test
    void theSerialFilterHoldsAtAnyDepth() {
        transfers(new ArrayList<>(List.of(new Forbidden())), ObjectPolicy.DEFAULT)
                .forEach(call -> assertThat(fails(MPI.ERR_TYPE, call)).hasMessageContaining("REJECTED"));
    }

    @Test
    void theLimitsOfThePolicyHold() {
        Link chain = new Link(new Link(new Link(null)));
        transfers(chain, ObjectPolicy.DEFAULT.withMaxDepth(2))
                .forEach(call -> assertThat(fails(TOO_LARGE, call)).hasMessageContaining("limit of 2"));
        transfers(new byte[2000], ObjectPolicy.DEFAULT.withMaxBytes(1000))
                .forEach(call -> assertThat(fails(TOO_LARGE, call)).hasMessageContaining("1000"));
        transfers(chain, ObjectPolicy.DEFAULT.withMaxDepth(4).withMaxBytes(1000))
                .forEach(Assertions::assertDoesNotThrow);
    }

    @Test
    void aChainTooLongForTheStackSaysWhatToDo() {
        Object[] chain = {null};
        for (int i = 0; i < 100_000; i++) {
            chain[0] = new Link((Link) chain[0]);
        }
        assertThat(fails(TOO_LARGE, () -> comm.send(chain, 1, OBJECT, rank, 0))).hasMessageContaining("-Xss");
    }

    @Test
    void damagedBytesAreRefusedBeforeAnythingIsAllocated() {
        byte[] packed = new byte[100];
        Object[] slot = {new long[0]};
        int end = comm.pack(slot, 1, OBJECT, packed, 0);
        fails(MPI.ERR_TRUNCATE, () -> comm.unpack(packed, end, slot, 1, OBJECT));
        ByteBuffer.wrap(packed).putInt(end - Integer.BYTES, Integer.MAX_VALUE - 8);
        assertThat(fails(TOO_LARGE, () -> comm.unpack(packed, 0, slot, 1, OBJECT)))
                .hasMessageContaining("2147483639");
        comm.send(ints(1, 2, 3), 3, INT, rank, 0);
        fails(MPI.ERR_TYPE, () -> comm.recv(slot, 1, OBJECT, rank, 0));
    }

    @Test
    void objectsAreNotTakenForNumbers() {
        comm.send(new Object[] {"text"}, 1, OBJECT, rank, 0);
        assertThat(fails(MPI.ERR_TYPE, () -> comm.recv(new int[100], 100, INT, rank, 0)))
                .hasMessageContaining("MPI.OBJECT");
    }

    @Test
    void anObjectThatOneRankCannotSerialiseFailsTheCollectiveOnAll() {
        Object[] own = {rank == last ? new Object() : "fine"};
        Object[] all = new Object[size];
        Intercomm groups = firstAndRest();
        Stream.<Executable>of(
                        () -> comm.bcast(own, 1, OBJECT, last),
                        () -> comm.gather(own, 1, OBJECT, all, 1, OBJECT, 0),
                        () -> comm.iAllGather(own, 1, OBJECT, all, 1, OBJECT).waitFor(),
                        () -> comm.reduce(own, all, 1, OBJECT, userSum(), 0),
                        () -> groups.allGather(own, 1, OBJECT, all, 1, OBJECT))
                .forEach(call -> assertThat(fails(MPI.ERR_TYPE, call))
                        .hasMessageContaining(rank == last ? "java.lang.Object" : "another rank"));
    }

    @Test
    void thePolicyNamesTheLoader() {
        comm.tutti().setObjectPolicy(ObjectPolicy.DEFAULT.withClassLoader(ClassLoader.getPlatformClassLoader()));
        Object[] slot = {new Link(null)};
        comm.sendRecvReplace(slot, 1, OBJECT, rank, 0, rank, 0);
        assertThat(slot).as("found by the thread's loader").containsExactly(new Link(null));
        Thread thread = Thread.currentThread();
        ClassLoader original = thread.getContextClassLoader();
        thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
        try {
            assertThat(fails(MPI.ERR_TYPE, () -> comm.sendRecvReplace(slot, 1, OBJECT, rank, 0, rank, 0)))
                    .hasMessageContaining("Link");
        } finally {
            thread.setContextClassLoader(original);
        }
    }
}
