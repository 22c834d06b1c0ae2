package mpi;

import io.tutti.TargetBuffer;
import io.tutti.Window;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import org.jspecify.annotations.Nullable;

/** The reads and updates of {@link Win}. Displacements count the target's units. */
abstract class WinAccess extends AttributedHandle {
    private final RecentView origins = new RecentView();
    private final RecentView results = new RecentView();

    @Nullable
    Window<?> window;

    @SuppressWarnings("unchecked") // the dialect learns the type of an array only at run time
    final Window<Object> window() {
        return (Window<Object>) Arguments.open(window, ErrorClass.WIN, "the window is freed");
    }

    @Override
    final void checkOpen() {
        window();
    }

    /** Whether the target's items are plain elements just like the origin's, for which Tutti has shorter paths. */
    @SuppressWarnings("ReferenceEquality") // each basic type is one object
    private static boolean areAlike(int orgCount, Datatype orgType, int targetCount, Datatype targetType) {
        return orgCount == targetCount && orgType == targetType && orgType.isBasic();
    }

    private static TargetBuffer<Object> target(
            Datatype originType, int rank, int displacement, int count, Datatype type) {
        io.tutti.buffer.Datatype<Object> layout = Datatype.primitiveLayoutOf(type);
        if (originType.openMpiBase != type.openMpiBase) {
            throw new IllegalArgumentException("the origin's base type is %s, but the target's is %s"
                    .formatted(originType.openMpiBase, type.openMpiBase));
        }
        return new TargetBuffer<>(rank, checked(displacement), count, layout);
    }

    private static int checked(int displacement) {
        if (displacement < 0) {
            throw new MpiException(ErrorClass.DISP, "the displacement " + displacement + " is negative");
        }
        return displacement;
    }

    /** Writes to the target. */
    public void put(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType) {
        Job.check();
        try {
            Window<Object> open = window();
            Buffer<Object> data = origins.of(origin, 0, orgCount, orgType);
            if (areAlike(orgCount, orgType, targetCount, targetType)) {
                open.put(data, targetRank, checked(targetDisp));
            } else {
                open.put(data, target(orgType, targetRank, targetDisp, targetCount, targetType));
            }
        } catch (MpiException e) {
            throw handler.handle(e);
        }
    }

    /** Like {@link #put}, with a request that ends when the buffers are the program's again. */
    public Request rPut(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType) {
        return start(
                null,
                () -> window().nonBlocking()
                        .put(
                                Views.of(origin, orgCount, orgType),
                                target(orgType, targetRank, targetDisp, targetCount, targetType)));
    }

    /** Reads from the target. */
    public void get(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType) {
        Job.check();
        try {
            Window<Object> open = window();
            Buffer<Object> data = results.of(origin, 0, orgCount, orgType);
            if (areAlike(orgCount, orgType, targetCount, targetType)) {
                open.get(data, targetRank, checked(targetDisp));
            } else {
                open.get(data, target(orgType, targetRank, targetDisp, targetCount, targetType));
            }
        } catch (MpiException e) {
            throw handler.handle(e);
        }
    }

    /** Like {@link #get}, with a request that ends when the buffers are the program's again. */
    public Request rGet(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType) {
        return start(
                null,
                () -> window().nonBlocking()
                        .get(
                                Views.of(origin, orgCount, orgType),
                                target(orgType, targetRank, targetDisp, targetCount, targetType)));
    }

    /** Combines each element into the target atomically. */
    public void accumulate(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op) {
        run(() -> window().accumulate(
                        Views.of(origin, orgCount, orgType),
                        target(orgType, targetRank, targetDisp, targetCount, targetType),
                        Op.on(op, targetType)));
    }

    /** Like {@link #accumulate}, with a request that ends when the buffers are the program's again. */
    public Request rAccumulate(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op) {
        return start(
                null,
                () -> window().nonBlocking()
                        .accumulate(
                                Views.of(origin, orgCount, orgType),
                                target(orgType, targetRank, targetDisp, targetCount, targetType),
                                Op.on(op, targetType)));
    }

    /** Accumulates, and gets the old values. {@link MPI#NO_OP} ignores the origin. */
    public void getAccumulate(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            @Nullable Object resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op) {
        run(() -> {
            Buffer<Object> old = Views.of(resultAddr, resultCount, resultType);
            window().getAccumulate(
                            MPI.NO_OP.equals(op) ? old : Views.of(origin, orgCount, orgType),
                            old,
                            target(
                                    MPI.NO_OP.equals(op) ? resultType : orgType,
                                    targetRank,
                                    targetDisp,
                                    targetCount,
                                    targetType),
                            Op.on(op, targetType));
        });
    }

    /** Like {@link #getAccumulate}, with a request that ends when the buffers are the program's again. */
    public Request rGetAccumulate(
            @Nullable Object origin,
            int orgCount,
            Datatype orgType,
            @Nullable Object resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op) {
        return start(null, () -> {
            Buffer<Object> old = Views.of(resultAddr, resultCount, resultType);
            return window().nonBlocking()
                    .getAccumulate(
                            MPI.NO_OP.equals(op) ? old : Views.of(origin, orgCount, orgType),
                            old,
                            target(
                                    MPI.NO_OP.equals(op) ? resultType : orgType,
                                    targetRank,
                                    targetDisp,
                                    targetCount,
                                    targetType),
                            Op.on(op, targetType));
        });
    }

    /** Accumulates one element, and gets its old value. */
    public void fetchAndOp(
            @Nullable Object origin,
            @Nullable Object resultAddr,
            Datatype dataType,
            int targetRank,
            int targetDisp,
            Op op) {
        if (dataType == null || !dataType.isBasic()) {
            getAccumulate(origin, 1, dataType, resultAddr, 1, dataType, targetRank, targetDisp, 1, dataType, op);
            return;
        }
        Job.check();
        try {
            Window<Object> open = window();
            Buffer<Object> old = results.of(resultAddr, 0, 1, dataType);
            Buffer<Object> operand = MPI.NO_OP.equals(op) ? old : origins.of(origin, 0, 1, dataType);
            open.getAccumulate(operand, old, targetRank, checked(targetDisp), Op.on(op, dataType));
        } catch (MpiException e) {
            throw handler.handle(e);
        }
    }

    /** Replaces one element by the origin's if it equals the compared one, and gets its old value. */
    public void compareAndSwap(
            @Nullable Object origin,
            @Nullable Object compareAddr,
            @Nullable Object resultAddr,
            Datatype targetType,
            int targetRank,
            int targetDisp) {
        run(() -> window().compareAndSwap(
                        Views.of(compareAddr, 1, targetType),
                        Views.of(origin, 1, targetType),
                        Views.of(resultAddr, 1, targetType),
                        targetRank,
                        checked(targetDisp)));
    }
}
