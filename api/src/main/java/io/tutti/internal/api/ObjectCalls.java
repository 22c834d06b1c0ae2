package io.tutti.internal.api;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.buffer.ObjectType;
import io.tutti.error.ErrorClass;
import io.tutti.internal.collectives.protocol.CollectiveProtocol;
import io.tutti.internal.data.ObjectCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** One collective on objects, which travel as {@link VaryingCalls} on their encoded bytes. */
public final class ObjectCalls<T extends @Nullable Object> {
    private static final byte[] NOTHING = {};

    private final CollectiveCalls calls;
    private final VaryingCalls bytes;
    private final ObjectCodec codec;
    private final ObjectPolicy policy;
    private final ObjectType<?> type;

    public ObjectCalls(CollectiveCalls calls, Class<? super T> type) {
        this(calls, ObjectType.of(Arguments.present(type, "class", ErrorClass.TYPE)));
    }

    public ObjectCalls(CollectiveCalls calls, ObjectType<? super T> type) {
        this.calls = calls;
        this.type = Arguments.present(type, "type", ErrorClass.TYPE);
        codec = calls.context.instance.codec();
        policy = calls.context.objectPolicy();
        bytes = new VaryingCalls(calls, size -> ObjectCodec.checkSize(size, policy));
    }

    public T broadcast(T value, int root) {
        byte[] received = bytes.broadcast(calls.isRoot(root) ? encode(value) : NOTHING, root);
        return calls.isRoot(root) || !calls.contributes(calls.locate(root))
                ? value
                : decode(received, 0, received.length);
    }

    public List<T> gather(T value, int root) {
        byte[] own = calls.contributes(calls.locate(root)) ? encode(value) : NOTHING;
        // Else a rank that only sends could return before another has failed to encode.
        calls.run(calls.barrier(calls.blocking()));
        return decode(bytes.gather(block(own), root));
    }

    public List<T> allgather(T value) {
        return decode(bytes.allgather(block(encode(value))));
    }

    public @Nullable T scatter(@Nullable List<? extends T> values, int root) {
        byte[] own = bytes.scatter(calls.isRoot(root) ? encodeEach(values) : null, Datatype.OBJECT_BYTES, root);
        return calls.contributes(calls.locate(root)) ? decode(own, 0, own.length) : null;
    }

    public List<T> alltoall(List<? extends T> values) {
        return decode(bytes.alltoall(encodeEach(values), Datatype.OBJECT_BYTES));
    }

    public @Nullable T reduce(T value, BinaryOperator<T> op, int root) {
        Arguments.present(op, "operator", ErrorClass.OP);
        List<T> all = gather(value, root);
        return all.isEmpty() ? null : fold(all, op);
    }

    public T allreduce(T value, BinaryOperator<T> op) {
        Arguments.present(op, "operator", ErrorClass.OP);
        if (calls.layout().isInter()) {
            return fold(allgather(value), op);
        }
        VaryingCalls.Received<byte[]> all = bytes.gather(block(encode(value)), 0);
        byte[] result = NOTHING;
        if (calls.isRoot(0)) {
            List<T> values = calls.between(() -> decode(all));
            result = encode(calls.between(() -> fold(values, op), CollectiveProtocol::failureOfOperator));
        }
        byte[] received = bytes.broadcast(result, 0);
        return decode(received, 0, received.length);
    }

    private T fold(List<T> all, BinaryOperator<T> op) {
        T result = all.get(0);
        for (T next : all.subList(1, all.size())) {
            result = op.apply(result, next);
        }
        return result;
    }

    /** A value that cannot be encoded fails the call on the other ranks too, which would else wait for it. */
    private byte[] encode(T value) {
        return calls.between(() -> codec.encode(value, policy));
    }

    private static Buffer<byte[]> block(byte[] encoded) {
        return Buffer.of(encoded, Datatype.OBJECT_BYTES);
    }

    private DividedBuffer encodeEach(@Nullable List<? extends T> values) {
        return DividedBuffer.of(Arguments.present(values, "list of objects").stream()
                .map(value -> block(encode(value)))
                .toList());
    }

    private List<T> decode(VaryingCalls.Received<byte[]> received) {
        int[] starts = received.starts();
        List<T> values = new ArrayList<>();
        for (int block = 0; block + 1 < starts.length; block++) {
            values.add(decode(received.array(), starts[block], starts[block + 1] - starts[block]));
        }
        return values;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // the class vouches for T, and null arrives only if it was sent
    private T decode(byte[] encoded, int offset, int length) {
        return (T) codec.decode(encoded, offset, length, type, policy);
    }
}
