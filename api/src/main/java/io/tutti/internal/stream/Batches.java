package io.tutti.internal.stream;

import io.tutti.buffer.ObjectPolicy;
import io.tutti.buffer.ObjectType;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.data.ObjectCodec;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.Objects;

/**
 * Encodes elements several at a time, as an array, so that their classes are named and checked once. It learns how many
 * fit a batch from the sizes of those before.
 *
 * @param <T> the type of the elements
 */
final class Batches<T> {
    /** What still travels in one frame. Only a batch of one element is ever larger. */
    static final int MAX_BYTES = 16 * 1024;

    static final int MAX_ELEMENTS = 1024;

    private final ObjectCodec codec;
    private final Class<?> type;
    private final ObjectPolicy policy;
    private int length = 1;

    Batches(CommunicatorState context, Class<? super T> elementType) {
        codec = context.instance().codec();
        type = MethodType.methodType(Arguments.present(elementType, "class", ErrorClass.TYPE))
                .wrap()
                .returnType();
        // The array of a batch is one more level, which must not count against its elements.
        ObjectPolicy forElements = context.objectPolicy();
        policy = forElements.withMaxDepth(Math.min(forElements.maxDepth(), Integer.MAX_VALUE - 1) + 1);
    }

    /** How many elements a full batch is expected to hold. */
    int length() {
        return length;
    }

    /** The size up to which this rank accepts a batch of several elements. */
    int acceptedBytes() {
        return Math.min(MAX_BYTES, policy.maxBytes());
    }

    /** Removes a batch from the head of a queue that is not empty. With {@code maxBytes} 0, it has one element. */
    byte[] encode(Deque<T> queue, int maxBytes) {
        Object[] batch = (Object[]) Array.newInstance(type, maxBytes == 0 ? 1 : Math.min(length, queue.size()));
        Iterator<T> elements = queue.iterator();
        Arrays.setAll(batch, index -> checked(elements.next()));
        byte[] bytes = null;
        while (bytes == null && batch.length > 1) {
            try {
                bytes = codec.encodeWithinLimits(batch, policy.withMaxBytes(maxBytes));
            } catch (MpiException tooLargeOrBad) {
                // Halving also gets out all the elements before a bad one, which then throws alone.
                batch = Arrays.copyOf(batch, batch.length / 2);
            }
        }
        bytes = bytes == null ? codec.encode(batch, policy) : bytes;
        // A quarter is left spare, and growth is gradual, since the next elements may be larger.
        long fitting = 3L * maxBytes * batch.length / (4L * bytes.length);
        length = (int) Math.max(1, Math.min(fitting, Math.min(2 * length, MAX_ELEMENTS)));
        for (int taken = 0; taken < batch.length; taken++) {
            queue.remove();
        }
        return bytes;
    }

    private T checked(T element) {
        if (!type.isInstance(element)) {
            throw new MpiException(
                    ErrorClass.TYPE,
                    "a stream of " + type.getTypeName() + " got a "
                            + element.getClass().getTypeName());
        }
        return element;
    }

    @SuppressWarnings("unchecked") // the class vouches for T
    T[] decode(byte[] bytes) {
        return (T[]) Objects.requireNonNull(codec.decode(bytes, ObjectType.of(type.arrayType()), policy));
    }
}
