package io.tutti.system.compat;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.BYTE;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.OBJECT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Count;
import mpi.Datatype;
import mpi.MPI;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import org.junit.jupiter.api.Test;

/** Buffers, point-to-point calls and requests in Open MPI's dialect. */
abstract class MessageCases extends OnEachRank {
    @Test
    void everySendModeArrives() {
        byte[] space = new byte[comm.packSize(1, INT) + MPI.BSEND_OVERHEAD];
        MPI.attachBuffer(space);
        IntBuffer got = MPI.newIntBuffer(12);
        Request[] receives = IntStream.range(0, 12)
                .mapToObj(i -> comm.iRecv(MPI.slice(got, i), 1, INT, previous, i))
                .toArray(Request[]::new);
        comm.barrier();
        comm.send(ints(0), 1, INT, next, 0);
        comm.bSend(ints(1), 1, INT, next, 1);
        comm.sSend(ints(2), 1, INT, next, 2);
        comm.rSend(ints(3), 1, INT, next, 3);
        Prequest[] kept = {
            comm.sendInit(direct(8), 1, INT, next, 8),
            comm.bSendInit(direct(9), 1, INT, next, 9),
            comm.sSendInit(direct(10), 1, INT, next, 10),
            comm.rSendInit(direct(11), 1, INT, next, 11)
        };
        Prequest.startAll(kept);
        Request.waitAll(new Request[] {
            comm.iSend(direct(4), 1, INT, next, 4),
            comm.ibSend(direct(5), 1, INT, next, 5),
            comm.isSend(direct(6), 1, INT, next, 6),
            comm.irSend(direct(7), 1, INT, next, 7)
        });
        Request.waitAll(kept);
        assertThat(Request.waitAllStatus(receives)[11].getTag()).isEqualTo(11);
        assertThat(contents(got)).isEqualTo(IntStream.range(0, 12).toArray());
        assertThat(List.of(receives[0].isNull(), kept[0].isNull(), MPI.detachBuffer() == space))
                .containsExactly(true, false, true);
    }

    @Test
    void positionLimitAndOrderAreIgnored() {
        ByteBuffer out = MPI.newByteBuffer(8)
                .putFloat(1.5f)
                .putFloat(rank)
                .order(ByteOrder.BIG_ENDIAN)
                .position(1)
                .limit(2);
        float[] in = new float[3];
        Status status = comm.sendRecv(out, 2, MPI.FLOAT, next, 3, MPI.slice(in, 1), 2, MPI.FLOAT, ANY_SOURCE, ANY_TAG);
        assertThat(in).isEqualTo(new float[] {0, 1.5f, previous});
        assertThat(ints(out.position(), out.limit(), status.getSource(), status.getTag(), status.getError()))
                .containsExactly(1, 2, previous, 3, 0);
        int[] ring = {rank};
        comm.sendRecvReplace(ring, 1, INT, next, 0, previous, 0);
        assertThat(ring).containsExactly(previous);
    }

    @Test
    void slicesShareStorage() {
        LongBuffer longs = MPI.newLongBuffer(3).limit(1);
        MPI.slice(longs, 2).put(0, 7);
        assertThat(List.of(longs.position(), longs.limit(), longs.get(2))).containsExactly(2, 3, 7L);
        assertThat(MPI.slice(new byte[4], 1).order()).isEqualTo(ByteOrder.nativeOrder());
        assertThat(MPI.slice(new char[] {'a', 'b'}, 1).get(0)).isEqualTo('b');
        assertThat(ints(
                        MPI.slice(MPI.newCharBuffer(3), 1).capacity(),
                        MPI.slice(MPI.newShortBuffer(3), 1).capacity(),
                        MPI.slice(MPI.newFloatBuffer(3), 1).capacity(),
                        MPI.slice(MPI.newDoubleBuffer(0), 0).capacity(),
                        MPI.slice(new short[3], 3).capacity(),
                        MPI.slice(new long[3], 2).capacity(),
                        MPI.slice(new double[3], 0).capacity()))
                .containsExactly(2, 2, 2, 0, 0, 1, 3);
    }

    @Test
    void probesCountAndClaim() {
        assertThat(comm.iProbe(ANY_SOURCE, 9)).isNull();
        Message message = new Message();
        assertThat(message.imProbe(ANY_SOURCE, 9, comm)).isNull();
        assertThat(List.of(message.isNull(), message.isNoProc())).containsExactly(true, false);
        comm.send(ints(1, 2, 3), 3, INT, next, 1);
        comm.send(ints(4), 1, INT, next, 2);
        Status status = comm.probe(previous, 1);
        Datatype pair = Datatype.createContiguous(2, INT);
        assertThat(ints(
                        status.getCount(INT),
                        status.getCount(pair),
                        status.getElements(pair),
                        comm.iProbe(previous, 1).getTag()))
                .containsExactly(3, UNDEFINED, 3, 1);
        int[] got = new int[4];
        message.mProbe(previous, 2, comm);
        assertThat(message.isNull() || message.isNoProc()).isFalse();
        message.imRecv(MPI.slice(got, 3), 1, INT).waitFor();
        message.imProbe(previous, 1, comm);
        assertThat(message.mRecv(got, 3, INT).getElementsX(INT)).isEqualTo(new Count(3));
        assertThat(got).containsExactly(1, 2, 3, 4);
        fails(MPI.ERR_REQUEST, () -> message.mRecv(got, 1, INT));
        message.mProbe(PROC_NULL, 0, comm);
        assertThat(message.isNoProc()).isTrue();
        assertThat(message.mRecv(null, 0, INT).getSource()).isEqualTo(PROC_NULL);
        status.setElements(pair, 5);
        status.setCancelled(true);
        assertThat(List.of(status.getCount(BYTE), status.isCancelled(), new Count(1).compareTo(new Count(2))))
                .containsExactly(20, true, -1);
    }

    @Test
    void requestsThatAreNotReady() {
        Request request = comm.iRecv(direct(0), 1, INT, previous, 0);
        Request[] all = {MPI.REQUEST_NULL, request};
        assertThat(List.of(request.test(), Request.testAll(all), Request.testAny(all)))
                .containsExactly(false, false, UNDEFINED);
        assertThat(new Object[] {
                    request.testStatus(), request.getStatus(), Request.testAllStatus(all), Request.testAnyStatus(all)
                })
                .isEqualTo(new Object[4]);
        assertThat(Request.testSome(all)).isEmpty();
        assertThat(Request.testSomeStatus(all).length).isEqualTo(0);
        request.cancel();
        assertThat(request.waitStatus().isCancelled()).isTrue();
    }

    @Test
    void requestsThatAreInactive() {
        Request[] none = {MPI.REQUEST_NULL, comm.recvInit(direct(0), 1, INT, previous, 0)};
        Status empty = none[0].testStatus();
        assertThat(ints(empty.getSource(), empty.getTag(), empty.getCount(INT)))
                .containsExactly(ANY_SOURCE, ANY_TAG, 0);
        assertThat(ints(
                        Request.waitAny(none),
                        Request.waitAnyStatus(none).getIndex(),
                        Request.testAnyStatus(none).getIndex()))
                .containsExactly(UNDEFINED, UNDEFINED, UNDEFINED);
        assertThat(new Object[] {Request.waitSome(none), Request.testSome(none), Request.waitSomeStatus(none)})
                .isEqualTo(new Object[3]);
        assertThat(Request.testAllStatus(none).length).isEqualTo(2);
        assertThat(none[1].getStatus().getSource()).isEqualTo(ANY_SOURCE);
        none[1].cancel();
        none[0].Cancel();
        none[1].free();
        fails(MPI.ERR_REQUEST, ((Prequest) none[1])::start);
    }

    @Test
    void anyAndSomeReportEachEndOnce() {
        IntBuffer got = direct(0);
        Prequest kept = comm.recvInit(got, 1, INT, rank, 0);
        Request[] all = {MPI.REQUEST_NULL, kept};
        for (int round = 1; round <= 3; round++) {
            kept.start();
            fails(MPI.ERR_REQUEST, kept::start);
            comm.send(ints(round), 1, INT, rank, 0);
            while (round == 1 && kept.getStatus() == null) {
                Thread.onSpinWait();
            }
            assertThat(round == 3 ? Request.waitSome(all) : ints(Request.waitAny(all)))
                    .containsExactly(1);
            assertThat(ints(got.get(0), Request.waitAny(all))).containsExactly(round, UNDEFINED);
        }
    }

    /** A look at all of them in each call would be 10 billion looks. */
    @Test
    void aDrainOfManyRequestsReportsEachOnce() {
        int count = rank == 0 ? 100_000 : 100;
        int[] cell = new int[1];
        Request[] all = new Request[count];
        Arrays.setAll(all, tag -> comm.iRecv(cell, 1, INT, rank, tag));
        BitSet unreported = new BitSet();
        for (int parity = 1; parity >= 0; parity--) {
            for (int tag = parity; tag < count; tag += 2) {
                comm.send(cell, 1, INT, rank, tag);
                unreported.set(tag);
            }
            for (int step = 0; step < count / 2; step++) {
                Status status = Request.waitAnyStatus(all);
                unreported.flip(status.getIndex() == status.getTag() ? status.getIndex() : count);
            }
            assertThat(unreported.cardinality()).isZero();
            assertThat(Request.testAny(all)).isEqualTo(UNDEFINED);
        }
    }

    @Test
    void anEndThatWaitAnyHasPassedOverFollowsItsRequest() {
        Request[] all = new Request[100];
        Arrays.setAll(all, tag -> comm.iRecv(ints(0), 1, INT, rank, tag));
        IntStream.range(0, all.length).forEach(tag -> comm.sSend(ints(0), 1, INT, rank, tag));
        int first = Request.waitAny(all);
        int moved = (first + 1) % all.length;
        Request[] other = {all[moved]};
        all[moved] = null;
        assertThat(Request.waitAnyStatus(other).getTag()).isEqualTo(moved);
        assertThat(Request.waitSome(all)).hasSize(all.length - 2).doesNotContain(first, moved);
    }

    @Test
    void packedDataTravels() {
        byte[] packed = new byte[16];
        int end = comm.pack(new double[] {2.5}, 1, DOUBLE, packed, comm.pack(ints(rank), 1, INT, packed, 0));
        comm.sendRecvReplace(packed, end, MPI.PACKED, next, 0, previous, 0);
        int[] number = new int[1];
        double[] real = new double[1];
        assertThat(comm.unpack(packed, comm.unpack(packed, 0, number, 1, INT), real, 1, DOUBLE))
                .isEqualTo(12);
        assertThat(List.of(number[0], real[0])).containsExactly(previous, 2.5);
        assertThat(ints(
                        comm.pack(null, 0, INT, packed, 16),
                        comm.unpack(packed, 3, null, 0, INT),
                        comm.packSize(0, INT)))
                .containsExactly(16, 3, 0);
        fails(MPI.ERR_TRUNCATE, () -> comm.pack(real, 1, DOUBLE, packed, 9));
        fails(MPI.ERR_TRUNCATE, () -> comm.unpack(packed, 9, real, 1, DOUBLE));
        fails(MPI.ERR_COUNT, () -> comm.packSize(-1, INT));
        fails(MPI.ERR_COUNT, () -> comm.packSize(Integer.MAX_VALUE, INT));
    }

    @Test
    void aMessageMayBeTooLong() {
        Request[] tooShort = {comm.iRecv(direct(0), 1, INT, previous, 0)};
        comm.send(ints(1, 2), 2, INT, next, 0);
        fails(MPI.ERR_TRUNCATE, () -> Request.waitAny(tooShort));
        assertThat(tooShort[0].isNull()).isTrue();
    }

    @Test
    void aFailureCancelsTheOtherRequestsUnlessErrorsReturn() {
        for (boolean errorsReturn : List.of(false, true)) {
            if (errorsReturn) {
                comm.setErrhandler(MPI.ERRORS_RETURN);
            }
            Request[] both = {comm.iRecv(ints(0), 1, INT, rank, 0), comm.iRecv(ints(0), 1, INT, rank, 1)};
            comm.send(ints(1, 2), 2, INT, rank, 0);
            fails(MPI.ERR_TRUNCATE, () -> Request.waitAll(both));
            if (errorsReturn) {
                comm.send(ints(3), 1, INT, rank, 1);
            }
            assertThat(List.of(both[0].isNull(), Request.waitAnyStatus(both).isCancelled()))
                    .containsExactly(true, !errorsReturn);
        }
    }

    @Test
    void aStartedSendTakesNoCopy() {
        int[] data = new int[1 << 18];
        Request send = comm.iSend(data, data.length, INT, rank, 0);
        // MPI forbids this, since the change shows in the message.
        data[data.length - 1] = 7;
        int[] got = new int[data.length];
        comm.recv(got, got.length, INT, rank, 0);
        send.waitFor();
        assertThat(got[got.length - 1]).isEqualTo(7);
    }

    @Test
    void messagesCrossToTutti() {
        int[] got = new int[1];
        comm.send(ints(rank), 1, INT, next, 4);
        comm.tutti().receive(io.tutti.buffer.Buffer.of(got), previous, 4);
        assertThat(got).containsExactly(previous);
    }

    @Test
    void everyKindOfBufferCarriesData() {
        ByteBuffer heap = ByteBuffer.allocate(9).order(ByteOrder.nativeOrder()).putInt(5, 7);
        for (Object out : List.of(
                IntBuffer.wrap(ints(7)),
                IntBuffer.wrap(ints(7)).asReadOnlyBuffer(),
                direct(7).asReadOnlyBuffer(),
                MPI.slice(heap, 5),
                MPI.slice(heap, 5).asIntBuffer(),
                MPI.slice(ints(0, 7), 1))) {
            int[] in = new int[1];
            comm.sendRecv(out, 1, INT, next, 0, in, 1, INT, previous, 0);
            assertThat(in).containsExactly(7);
        }
        fails(MPI.ERR_BUFFER, () -> comm.recv(direct(0).asReadOnlyBuffer(), 1, INT, previous, 0));
    }

    @Test
    void aRepeatedCallSeesWhatChanged() {
        int[] out = {1, 2};
        int[] in = new int[2];
        Datatype type = INT.dup();
        for (int count : ints(1, 1, 2)) {
            out[0]++;
            comm.send(out, count, type, next, 0);
            assertThat(comm.recv(in, count, type, previous, 0).getCount(type)).isEqualTo(count);
            assertThat(in[0]).isEqualTo(out[0]);
        }
        type.free();
        fails(MPI.ERR_TYPE, () -> comm.send(out, 2, type, next, 0));
    }

    @Test
    void everyWayToCompleteARequest() {
        for (ToIntFunction<Request[]> indexOfEnded : List.<ToIntFunction<Request[]>>of(
                all -> all[1].test() ? 1 : -1,
                all -> all[1].Test().source == rank ? 1 : -1,
                all -> Request.testAll(all) ? 1 : -1,
                all -> Request.Testall(all)[1].tag == 5 ? 1 : -1,
                Request::testAny,
                all -> Request.Testany(all).index,
                all -> Request.testSome(all)[0],
                all -> Request.Testsome(all)[0].index,
                all -> Request.Waitsome(all)[0].index)) {
            int[] got = new int[1];
            Request[] all = {MPI.REQUEST_NULL, comm.iRecv(got, 1, INT, rank, 5)};
            comm.sSend(ints(9), 1, INT, rank, 5);
            assertThat(List.of(indexOfEnded.applyAsInt(all), got[0], all[1].isNull()))
                    .containsExactly(1, 9, true);
        }
    }

    @Test
    void emptyArraysOfRequests() {
        Prequest[] none = {};
        Prequest.startAll(none);
        Request.waitAll(none);
        assertThat(Arrays.asList(
                        Request.testAll(none),
                        Request.waitAny(none),
                        Request.waitSome(none),
                        Request.Waitall(none).length))
                .containsExactly(true, UNDEFINED, null, 0);
    }

    @Test
    void aFreedSendStillArrives() {
        int[] data = IntStream.range(0, 50_000).toArray();
        Request send = comm.iSend(data, data.length, INT, next, 0);
        send.free();
        int[] got = new int[data.length];
        comm.recv(got, got.length, INT, previous, 0);
        assertThat(send.isNull()).isTrue();
        assertThat(got).isEqualTo(data);
    }

    @Test
    void statusesAndCountsCanBeSet() {
        Datatype mixed = Datatype.createStruct(ints(1, 1), ints(0, 8), new Datatype[] {DOUBLE, INT});
        Status status = new Status();
        Count count = new Count(0);
        count.setCount(3);
        status.setElementsX(mixed, count);
        status.free();
        assertThat(ints(
                        status.getCount(BYTE),
                        status.getCount(mixed),
                        status.getElements(mixed),
                        status.getElements(DOUBLE)))
                .containsExactly(20, UNDEFINED, 3, UNDEFINED);
        status.setElements(OBJECT, 200);
        assertThat(status.getCount(OBJECT)).isEqualTo(200);
        status.setElementsX(BYTE, new Count(1L << 40));
        assertThat(List.of(status.getCount(BYTE), status.getElementsX(BYTE).getCount()))
                .containsExactly(UNDEFINED, 1L << 40);
        Datatype empty = Datatype.createContiguous(0, INT);
        status.setElements(empty, 0);
        assertThat(status.getCount(empty)).isEqualTo(0);
        assertThat(count)
                .hasSameHashCodeAs(new Count(3))
                .isNotEqualTo(new Count(4))
                .isNotEqualTo(null);
        fails(MPI.ERR_COUNT, () -> status.setElements(INT, -1));
        fails(MPI.ERR_COUNT, () -> status.setElements(empty, 1));
        fails(MPI.ERR_TYPE, () -> status.getCount(MPI.DATATYPE_NULL));
    }

    @Test
    void persistentRequestsOutliveTheirCommunicator() {
        Comm copy = comm.dup();
        int[] number = new int[1];
        String[] words = {"kept", null};
        Prequest[] all = {
            copy.sendInit(direct(42), 1, INT, next, 0),
            copy.recvInit(number, 1, INT, previous, 0),
            copy.Send_init(words, 0, 1, OBJECT, next, 1),
            copy.Recv_init(words, 1, 1, OBJECT, previous, 1)
        };
        copy.free();
        Prequest.startAll(all);
        Request.waitAll(all);
        Arrays.stream(all).forEach(Prequest::free);
        assertThat(number).containsExactly(42);
        assertThat(words).containsExactly("kept", "kept");
    }

    @Test
    void aPersistentRequestThatHasEndedMayStartWithoutAWait() {
        int[] data = {0};
        Prequest send = comm.sendInit(data, 1, INT, rank, 0);
        for (int round = 1; round <= 2; round++) {
            data[0] = round;
            send.start();
            int[] got = new int[1];
            comm.recv(got, 1, INT, rank, 0);
            assertThat(got).containsExactly(round);
        }
        Request.waitAll(new Request[] {null, send});
    }
}
