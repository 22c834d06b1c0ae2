package io.tutti.internal.api;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.buffer.ObjectType;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.ObjectCodec;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.messaging.Messaging;
import io.tutti.internal.runtime.messaging.Receive;
import org.jspecify.annotations.Nullable;

/** Receives a message of unknown length into an array that is made when the message matches. */
public final class ArrayReceive extends Receive {
    private final ObjectPolicy policy;
    private final Datatype<byte[]> datatype;
    private byte[] bytes = {};

    ArrayReceive(Messaging messaging, ObjectPolicy policy) {
        this(messaging, policy, Datatype.BYTE);
    }

    ArrayReceive(Messaging messaging, ObjectPolicy policy, Datatype<byte[]> datatype) {
        super(messaging);
        this.policy = policy;
        this.datatype = datatype;
    }

    @Override
    protected void onMatched() {
        ObjectCodec.checkSize(length(), policy);
        try {
            bytes = new byte[(int) length()];
        } catch (OutOfMemoryError e) {
            // This runs on whichever thread polls, where the error would bring down the whole rank.
            throw new MpiException(ErrorClass.NO_MEM, "the heap has no room for an object of " + length() + " bytes");
        }
        carry(Region.of(Buffer.of(bytes, datatype)), 0, bytes.length);
    }

    byte[] bytes() {
        return bytes;
    }

    /** Call it without the progress lock: decoding is slow, and runs the user's code. */
    <T> @Nullable T decode(ObjectCodec codec, ObjectType<T> type) {
        return codec.decode(bytes, type, policy);
    }
}
