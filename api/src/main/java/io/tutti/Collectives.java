package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.buffer.ObjectType;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.ObjectCalls;
import io.tutti.internal.api.VaryingCalls;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The blocking collectives that make room for what they receive: blocks whose sizes only their senders know, and
 * objects. Each exchanges the sizes first, and so costs at least two collectives.
 *
 * <p>Objects may be null, and arrive as copies. The class is what the receiver expects, and the forms that end in
 * {@code As} also take the types of its elements. The {@linkplain Communicator#objectPolicy object policy} says what
 * else it accepts. An object that cannot be encoded fails the call on all ranks.
 */
public abstract sealed class Collectives extends ScalarCollectives permits Communicator {
    private final VaryingCalls varying = new VaryingCalls(calls);

    Collectives(CommunicatorState context) {
        super(context);
    }

    /** Returns the blocks of all ranks at the root, and no blocks elsewhere. */
    public final <A> Gathered<A> gatherVarying(Buffer<A> own, int root) {
        return new Gathered<>(context.call("gatherVarying", () -> varying.gather(own, root)));
    }

    /** Returns this rank's one of the root's blocks, as a new array of items of {@code type}. */
    public final <A> A scatterVarying(@Nullable Blocks all, Datatype<A> type, int root) {
        return context.call("scatterVarying", () -> varying.scatter(Blocks.unwrap(all), type, root));
    }

    /** Like {@link #scatterVarying}, for structs: the result is set to the byte order of its values. */
    public final ByteBuffer scatterVaryingStructs(@Nullable Blocks all, Datatype<byte[]> type, int root) {
        return Gathered.inNativeOrder(scatterVarying(all, type, root));
    }

    /** Returns the blocks of all ranks. */
    public final <A> Gathered<A> allgatherVarying(Buffer<A> own) {
        return new Gathered<>(context.call("allgatherVarying", () -> varying.allgather(own)));
    }

    /** Sends block i to rank i, and returns the blocks that came from all ranks, as items of {@code type}. */
    public final <A> Gathered<A> alltoallVarying(Blocks send, Datatype<A> type) {
        return new Gathered<>(context.call("alltoallVarying", () -> varying.alltoall(Blocks.unwrap(send), type)));
    }

    /** Returns the blocks of a topology's sources. That of a null neighbor is empty. */
    public final <A> Gathered<A> neighborAllgatherVarying(Buffer<A> own) {
        return new Gathered<>(context.call("neighborAllgatherVarying", () -> varying.neighborAllgather(own)));
    }

    /** Sends block i to a topology's destination i, and returns the blocks that came from its sources. */
    public final <A> Gathered<A> neighborAlltoallVarying(Blocks send, Datatype<A> type) {
        return new Gathered<>(
                context.call("neighborAlltoallVarying", () -> varying.neighborAlltoall(Blocks.unwrap(send), type)));
    }

    /** Returns the root's object; the root gets its own back. Other ranks' {@code value} is ignored. */
    public final <T extends @Nullable Object> T broadcastObject(T value, Class<? super T> type, int root) {
        return context.call("broadcastObject", () -> new ObjectCalls<T>(calls, type).broadcast(value, root));
    }

    /** Like {@link #broadcastObject}, for a type with element types. */
    public final <T extends @Nullable Object> T broadcastObjectAs(T value, ObjectType<? super T> type, int root) {
        return context.call("broadcastObject", () -> new ObjectCalls<T>(calls, type).broadcast(value, root));
    }

    /** Returns the objects of all ranks at the root, and an empty list elsewhere. */
    public final <T extends @Nullable Object> List<T> gatherObjects(T value, Class<? super T> type, int root) {
        return context.call("gatherObjects", () -> new ObjectCalls<T>(calls, type).gather(value, root));
    }

    /** Like {@link #gatherObjects}, for a type with element types. */
    public final <T extends @Nullable Object> List<T> gatherObjectsAs(T value, ObjectType<? super T> type, int root) {
        return context.call("gatherObjects", () -> new ObjectCalls<T>(calls, type).gather(value, root));
    }

    /** Returns this rank's one of the root's objects. */
    public final <T extends @Nullable Object> @Nullable T scatterObjects(
            @Nullable List<? extends T> values, Class<? super T> type, int root) {
        return context.<@Nullable T>call("scatterObjects", () -> new ObjectCalls<T>(calls, type).scatter(values, root));
    }

    /** Like {@link #scatterObjects}, for a type with element types. */
    public final <T extends @Nullable Object> @Nullable T scatterObjectsAs(
            @Nullable List<? extends T> values, ObjectType<? super T> type, int root) {
        return context.<@Nullable T>call("scatterObjects", () -> new ObjectCalls<T>(calls, type).scatter(values, root));
    }

    /** Returns the objects of all ranks. */
    public final <T extends @Nullable Object> List<T> allgatherObjects(T value, Class<? super T> type) {
        return context.call("allgatherObjects", () -> new ObjectCalls<T>(calls, type).allgather(value));
    }

    /** Like {@link #allgatherObjects}, for a type with element types. */
    public final <T extends @Nullable Object> List<T> allgatherObjectsAs(T value, ObjectType<? super T> type) {
        return context.call("allgatherObjects", () -> new ObjectCalls<T>(calls, type).allgather(value));
    }

    /** Sends object i to rank i, and returns the objects that came from all ranks. */
    public final <T extends @Nullable Object> List<T> alltoallObjects(List<? extends T> values, Class<? super T> type) {
        return context.call("alltoallObjects", () -> new ObjectCalls<T>(calls, type).alltoall(values));
    }

    /** Like {@link #alltoallObjects}, for a type with element types. */
    public final <T extends @Nullable Object> List<T> alltoallObjectsAs(
            List<? extends T> values, ObjectType<? super T> type) {
        return context.call("alltoallObjects", () -> new ObjectCalls<T>(calls, type).alltoall(values));
    }

    /**
     * Returns the objects of all ranks, combined in rank order, at the root, and null elsewhere. The operator runs at
     * the root, on copies, which it may change.
     */
    public final <T extends @Nullable Object> @Nullable T reduceObjects(
            T value, Class<? super T> type, BinaryOperator<T> op, int root) {
        return context.<@Nullable T>call(
                "reduceObjects", () -> new ObjectCalls<T>(calls, type).reduce(value, op, root));
    }

    /** Like {@link #reduceObjects}, for a type with element types. */
    public final <T extends @Nullable Object> @Nullable T reduceObjectsAs(
            T value, ObjectType<? super T> type, BinaryOperator<T> op, int root) {
        return context.<@Nullable T>call(
                "reduceObjects", () -> new ObjectCalls<T>(calls, type).reduce(value, op, root));
    }

    /** Like {@link #reduceObjects}, with the result on every rank. */
    public final <T extends @Nullable Object> T allreduceObjects(T value, Class<? super T> type, BinaryOperator<T> op) {
        return context.call("allreduceObjects", () -> new ObjectCalls<T>(calls, type).allreduce(value, op));
    }

    /** Like {@link #allreduceObjects}, for a type with element types. */
    public final <T extends @Nullable Object> T allreduceObjectsAs(
            T value, ObjectType<? super T> type, BinaryOperator<T> op) {
        return context.call("allreduceObjects", () -> new ObjectCalls<T>(calls, type).allreduce(value, op));
    }

    /** Returns the means to ask which algorithms this communicator's collectives take, and to choose them. */
    public final Algorithms algorithms() {
        return new Algorithms((Communicator) this);
    }
}
