package io.tutti.internal.rma;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.messaging.Messaging;
import io.tutti.internal.runtime.messaging.Receive;
import org.jspecify.annotations.Nullable;

/** Receives what a target answers. A refusal is stamped with its error class, and carries its text as the payload. */
final class Reply extends Receive {
    private static final int MAX_TEXT_BYTES = 1024;

    private byte @Nullable [] refusal;

    Reply(Messaging messaging) {
        super(messaging);
    }

    /** The payload of a refusal. */
    static Region<?> textOf(MpiException failure) {
        byte[] text = String.valueOf(failure.getMessage()).getBytes(UTF_8);
        return Region.of(Buffer.of(text, 0, Math.min(text.length, MAX_TEXT_BYTES)));
    }

    @Override
    protected void onMatched() {
        if (sentFingerprint() != 0) {
            refusal = new byte[(int) Math.min(length(), MAX_TEXT_BYTES)];
            carry(Region.of(Buffer.of(refusal)), 0, refusal.length);
            stamp(sentFingerprint());
        }
    }

    /** Why the request has failed, on the way or at the target. */
    @Nullable
    MpiException problem() {
        return failure() != null || refusal == null
                ? failure()
                : new MpiException(ErrorClass.ofCode((int) sentFingerprint()), new String(refusal, UTF_8));
    }
}
