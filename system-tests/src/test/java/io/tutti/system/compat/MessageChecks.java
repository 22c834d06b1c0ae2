package io.tutti.system.compat;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.BYTE;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.UNDEFINED;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Count;
import mpi.Datatype;
import mpi.MPI;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** Buffers, point-to-point calls and requests in Open MPI's dialect. */
class MessageChecks extends Checks {
    public void everySendModeArrives() {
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
        same(Request.waitAllStatus(receives)[11].getTag(), 11);
        same(contents(got), IntStream.range(0, 12).toArray());
        same(List.of(receives[0].isNull(), kept[0].isNull(), MPI.detachBuffer() == space), List.of(true, false, true));
    }

    public void positionLimitAndOrderAreIgnored() {
        ByteBuffer out = MPI.newByteBuffer(8)
                .putFloat(1.5f)
                .putFloat(rank)
                .order(ByteOrder.BIG_ENDIAN)
                .position(1)
                .limit(2);
        float[] in = new float[3];
        Status status = comm.sendRecv(out, 2, MPI.FLOAT, next, 3, MPI.slice(in, 1), 2, MPI.FLOAT, ANY_SOURCE, ANY_TAG);
        same(in, new float[] {0, 1.5f, previous});
        same(
                ints(out.position(), out.limit(), status.getSource(), status.getTag(), status.getError()),
                ints(1, 2, previous, 3, 0));
        int[] ring = {rank};
        comm.sendRecvReplace(ring, 1, INT, next, 0, previous, 0);
        same(ring, ints(previous));
    }

    public void slicesShareStorage() {
        LongBuffer longs = MPI.newLongBuffer(3).limit(1);
        MPI.slice(longs, 2).put(0, 7);
        same(List.of(longs.position(), longs.limit(), longs.get(2)), List.of(2, 3, 7L));
        same(MPI.slice(new byte[4], 1).order(), ByteOrder.nativeOrder());
        same(MPI.slice(new char[] {'a', 'b'}, 1).get(0), 'b');
        same(
                ints(
                        MPI.slice(MPI.newCharBuffer(3), 1).capacity(),
                        MPI.slice(MPI.newShortBuffer(3), 1).capacity(),
                        MPI.slice(MPI.newFloatBuffer(3), 1).capacity(),
                        MPI.slice(MPI.newDoubleBuffer(0), 0).capacity(),
                        MPI.slice(new short[3], 3).capacity(),
                        MPI.slice(new long[3], 2).capacity(),
                        MPI.slice(new double[3], 0).capacity()),
                ints(2, 2, 2, 0, 0, 1, 3));
    }

    public void probesCountAndClaim() {
        same(comm.iProbe(ANY_SOURCE, 9), null);
        Message message = new Message();
        same(message.imProbe(ANY_SOURCE, 9, comm), null);
        comm.send(ints(1, 2, 3), 3, INT, next, 1);
        comm.send(ints(4), 1, INT, next, 2);
        Status status = comm.probe(previous, 1);
        Datatype pair = Datatype.createContiguous(2, INT);
        same(
                ints(
                        status.getCount(INT),
                        status.getCount(pair),
                        status.getElements(pair),
                        comm.iProbe(previous, 1).getTag()),
                ints(3, UNDEFINED, 3, 1));
        int[] got = new int[4];
        message.mProbe(previous, 2, comm);
        same(message.isNull() || message.isNoProc(), false);
        message.imRecv(MPI.slice(got, 3), 1, INT).waitFor();
        message.imProbe(previous, 1, comm);
        same(message.mRecv(got, 3, INT).getElementsX(INT), new Count(3));
        same(got, ints(1, 2, 3, 4));
        fails(MPI.ERR_REQUEST, () -> message.mRecv(got, 1, INT));
        message.mProbe(PROC_NULL, 0, comm);
        same(message.isNoProc(), true);
        same(message.mRecv(null, 0, INT).getSource(), PROC_NULL);
        status.setElements(pair, 5);
        status.setCancelled(true);
        same(
                List.of(status.getCount(BYTE), status.isCancelled(), new Count(1).compareTo(new Count(2))),
                List.of(20, true, -1));
    }

    public void requestsThatAreNotReady() {
        Request request = comm.iRecv(direct(0), 1, INT, previous, 0);
        Request[] all = {MPI.REQUEST_NULL, request};
        same(List.of(request.test(), Request.testAll(all), Request.testAny(all)), List.of(false, false, UNDEFINED));
        same(
                new Object[] {
                    request.testStatus(), request.getStatus(), Request.testAllStatus(all), Request.testAnyStatus(all)
                },
                new Object[4]);
        same(Request.testSome(all), ints());
        same(Request.testSomeStatus(all).length, 0);
        request.cancel();
        same(request.waitStatus().isCancelled(), true);
    }

    public void requestsThatAreInactive() {
        Request[] none = {MPI.REQUEST_NULL, comm.recvInit(direct(0), 1, INT, previous, 0)};
        Status empty = none[0].testStatus();
        same(ints(empty.getSource(), empty.getTag(), empty.getCount(INT)), ints(ANY_SOURCE, ANY_TAG, 0));
        same(
                ints(
                        Request.waitAny(none),
                        Request.waitAnyStatus(none).getIndex(),
                        Request.testAnyStatus(none).getIndex()),
                ints(UNDEFINED, UNDEFINED, UNDEFINED));
        same(
                new Object[] {Request.waitSome(none), Request.testSome(none), Request.waitSomeStatus(none)},
                new Object[3]);
        same(Request.testAllStatus(none).length, 2);
        none[1].free();
        fails(MPI.ERR_REQUEST, ((Prequest) none[1])::start);
        fails(MPI.ERR_REQUEST, none[0]::free);
    }

    public void anyAndSomeReportEachEndOnce() {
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
            same(round == 3 ? Request.waitSome(all) : ints(Request.waitAny(all)), ints(1));
            same(ints(got.get(0), Request.waitAny(all)), ints(round, UNDEFINED));
        }
    }

    public void packedDataTravels() {
        byte[] packed = new byte[16];
        int end = comm.pack(new double[] {2.5}, 1, DOUBLE, packed, comm.pack(ints(rank), 1, INT, packed, 0));
        comm.sendRecvReplace(packed, end, MPI.PACKED, next, 0, previous, 0);
        int[] number = new int[1];
        double[] real = new double[1];
        same(comm.unpack(packed, comm.unpack(packed, 0, number, 1, INT), real, 1, DOUBLE), 12);
        same(List.of(number[0], real[0]), List.of(previous, 2.5));
        fails(MPI.ERR_TRUNCATE, () -> comm.pack(real, 1, DOUBLE, packed, 9));
    }

    public void badArgumentsNameTheirClass() {
        fails(MPI.ERR_RANK, () -> comm.send(ints(1), 1, INT, size, 0));
        fails(MPI.ERR_TAG, () -> comm.send(ints(1), 1, INT, 0, -5));
        fails(MPI.ERR_COUNT, () -> comm.send(ints(1), -1, INT, 0, 0));
        fails(MPI.ERR_BUFFER, () -> comm.send(ints(1), 2, INT, 0, 0));
        fails(MPI.ERR_BUFFER, () -> comm.send(null, 1, INT, 0, 0));
        fails(MPI.ERR_TYPE, () -> comm.send(new double[1], 1, INT, 0, 0));
        fails(MPI.ERR_TYPE, () -> comm.send(ints(1), 1, MPI.DATATYPE_NULL, 0, 0));
        fails(MPI.ERR_COMM, () -> MPI.COMM_NULL.send(ints(1), 1, INT, 0, 0));
        Request[] tooShort = {comm.iRecv(direct(0), 1, INT, previous, 0)};
        comm.send(ints(1, 2), 2, INT, next, 0);
        fails(MPI.ERR_TRUNCATE, () -> Request.waitAny(tooShort));
        same(tooShort[0].isNull(), true);
    }

    public void messagesCrossToTutti() {
        int[] got = new int[1];
        comm.send(ints(rank), 1, INT, next, 4);
        comm.tutti().receive(io.tutti.buffer.Buffer.of(got), previous, 4);
        same(got, ints(previous));
    }
}
