package io.tutti.internal.testkit;

import io.tutti.internal.control.net.FrameReader;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.OutputStream;
import java.io.Serializable;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;

/**
 * The connection between JUnit's JVM and a rank's, over which each calls an object of the other.
 *
 * @param <R> the object at the remote end
 */
final class RpcChannel<R> {
    private static final int ASK = 0;
    private static final int VALUE = 1;
    private static final int FAILURE = 2;

    /** One of those kinds, and the number that pairs an answer with its question. */
    private static final int HEADER_LENGTH = 1 + Long.BYTES;

    /** Runs at the remote end, on the thread that reads, in the order of asking. */
    interface Ask<R, V> extends Serializable {
        CompletableFuture<? extends V> of(R remote);
    }

    /** An {@link Ask} that is done when it returns. */
    interface Tell<R> extends Serializable {
        void to(R remote);
    }

    private final Map<Long, CompletableFuture<Object>> awaited = new ConcurrentHashMap<>();
    private final AtomicLong asks = new AtomicLong();
    private final FrameReader in;
    private final OutputStream out;

    RpcChannel(Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        in = new FrameReader(new BufferedInputStream(socket.getInputStream()));
        out = socket.getOutputStream();
    }

    /** If the other end is gone, there is no answer. */
    @SuppressWarnings("unchecked") // the answer is what the ask made
    <V> CompletableFuture<V> ask(Ask<R, V> ask) {
        long id = asks.incrementAndGet();
        CompletableFuture<Object> answer = new CompletableFuture<>();
        awaited.put(id, answer);
        send(ASK, id, ask);
        return (CompletableFuture<V>) answer;
    }

    CompletableFuture<?> tell(Tell<R> tell) {
        return ask(remote -> {
            tell.to(remote);
            return CompletableFuture.completedFuture(null);
        });
    }

    private void send(int kind, long id, @Nullable Object content) {
        try {
            byte[] bytes = ArgumentSerializer.pack(content, part -> part);
            ByteBuffer message = ByteBuffer.allocate(HEADER_LENGTH + bytes.length)
                    .put((byte) kind)
                    .putLong(id)
                    .put(bytes);
            synchronized (out) {
                out.write(FrameReader.frame(message.array()));
            }
        } catch (NotSerializableException e) {
            throw new ExtensionConfigurationException("an argument or injected field of " + e.getMessage()
                    + " cannot reach ranks that are processes: make it Serializable or a record, or use THREADS");
        } catch (IOException gone) {
            // The thread that reads finds that out too.
        }
    }

    /** Answers on behalf of {@code local} until the other end is gone. */
    void serve(Object local) {
        try {
            while (true) {
                ByteBuffer message = ByteBuffer.wrap(in.read(Integer.MAX_VALUE));
                int kind = message.get();
                long id = message.getLong();
                byte[] bytes = Arrays.copyOfRange(message.array(), HEADER_LENGTH, message.limit());
                if (kind == ASK) {
                    answer(id, bytes, local);
                } else {
                    settle(Objects.requireNonNull(awaited.remove(id)), kind, bytes);
                }
            }
        } catch (IOException gone) {
            // Every connection ends this way.
        }
    }

    @SuppressWarnings({"unchecked", "FutureReturnValueIgnored"}) // the other end knows what is here
    private void answer(long id, byte[] ask, Object local) {
        try {
            ((Ask<Object, ?>) Objects.requireNonNull(ArgumentSerializer.unpack(ask)))
                    .of(local)
                    .whenComplete((value, failure) ->
                            send(failure == null ? VALUE : FAILURE, id, failure == null ? value : failure));
        } catch (IOException | ClassNotFoundException | RuntimeException | LinkageError e) {
            send(FAILURE, id, e);
        }
    }

    private static void settle(CompletableFuture<Object> answer, int kind, byte[] bytes) {
        try {
            Object content = ArgumentSerializer.unpack(bytes);
            if (kind == VALUE) {
                answer.complete(content);
            } else {
                answer.completeExceptionally((Throwable) Objects.requireNonNull(content));
            }
        } catch (IOException | ClassNotFoundException | RuntimeException e) {
            answer.completeExceptionally(e);
        }
    }
}
