package io.tutti.internal.runtime.control;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.bootstrap.Bootstrap;
import io.tutti.internal.runtime.bootstrap.JobListener;
import io.tutti.internal.runtime.bootstrap.News;
import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.runtime.control.ControlMessage.Kind;
import io.tutti.internal.runtime.diagnosis.Examiner;
import io.tutti.internal.runtime.diagnosis.Farewell;
import io.tutti.internal.runtime.diagnosis.Snapshot;
import io.tutti.internal.transport.Daemons;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The bootstrap of a rank that {@code tutti run} started. */
public final class LauncherBootstrap implements Bootstrap {
    private static final long ABORT_WAIT_MILLIS = 5_000;

    private final ControlChannel channel;
    private final Placement placement;
    private final Thread reader = Daemons.named("tutti-control").newThread(this::read);
    private final News news = new News();
    private volatile boolean closed;
    private volatile @Nullable Examiner examiner;

    // Guarded by this.
    private final List<String> cards = new ArrayList<>();
    private @Nullable String failure;

    private LauncherBootstrap(ControlChannel channel, Placement placement) {
        this.channel = channel;
        this.placement = placement;
    }

    /** Joins the job that the environment names, if it names one. */
    public static Optional<Bootstrap> connect(Map<String, String> environment) {
        String launcher = environment.get(ControlChannel.LAUNCHER);
        if (launcher == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(join(ControlChannel.dial(environment)));
        } catch (IOException e) {
            String why = e instanceof EOFException ? "it hung up; is it of the same Tutti version?" : e.getMessage();
            throw new MpiException(ErrorClass.OTHER, "cannot join the job of the launcher at " + launcher + ": " + why);
        }
    }

    private static Bootstrap join(ControlChannel channel) throws IOException {
        try {
            channel.send(new ControlMessage(Kind.JOIN, 0));
            LauncherBootstrap bootstrap = new LauncherBootstrap(channel, Welcome.decode(channel.receive()));
            bootstrap.reader.start();
            return bootstrap;
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    @Override
    public Placement placement() {
        return placement;
    }

    @Override
    public synchronized List<String> allgather(String card) {
        try {
            channel.send(new ControlMessage(Kind.CARD, placement.rank(), card));
            while (cards.size() < placement.size()) {
                if (failure != null) {
                    throw new IOException(failure);
                }
                wait();
            }
        } catch (IOException e) {
            throw cannotMeet(e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw cannotMeet("the thread was interrupted", e);
        }
        List<String> all = List.copyOf(cards);
        cards.clear();
        return all;
    }

    private MpiException cannotMeet(@Nullable String reason, Exception cause) {
        return new MpiException(ErrorClass.OTHER, placement + " cannot meet the others: " + reason, cause);
    }

    @Override
    public void listen(JobListener listener) {
        news.listen(listener);
    }

    @Override
    public void accuse(int rank, String cause) {
        channel.sendIfOpen(new ControlMessage(Kind.LOST, rank, ControlChannel.clip(cause)));
    }

    @Override
    public void blame(int rank) {
        channel.sendIfOpen(new ControlMessage(Kind.BLAME, rank));
    }

    /** Returns only if the launcher, which is about to end this process, is gone or late. */
    @Override
    public void abort(int exitCode, String reason) {
        channel.sendIfOpen(new ControlMessage(Kind.ABORT, exitCode, ControlChannel.clip(reason)));
        try {
            reader.join(ABORT_WAIT_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void answerWith(Examiner newExaminer) {
        examiner = newExaminer;
    }

    @Override
    public void onStall() {
        channel.sendIfOpen(new ControlMessage(Kind.STALLED, 0));
    }

    @Override
    public void bidFarewell(Farewell farewell) {
        String text = farewell.encode();
        if (fits(text)) {
            channel.sendIfOpen(new ControlMessage(Kind.FAREWELL, 0, text));
        } else {
            Bootstrap.super.bidFarewell(farewell);
        }
    }

    private static boolean fits(String text) {
        return ControlChannel.clip(text).equals(text);
    }

    @Override
    public void leave() {
        channel.sendIfOpen(new ControlMessage(Kind.LEFT, placement.rank()));
    }

    @Override
    public void close() {
        closed = true;
        channel.close();
    }

    private void read() {
        try {
            while (true) {
                ControlMessage message = channel.receive();
                if (message.kind() == Kind.SNAPSHOT) {
                    channel.sendIfOpen(new ControlMessage(Kind.SNAPSHOT, message.number(), snapshot()));
                } else {
                    handle(message);
                }
            }
        } catch (IOException e) {
            if (!closed) {
                fail("the launcher is gone");
            }
        }
    }

    private String snapshot() {
        Examiner known = examiner;
        String text = known == null ? "" : known.snapshot().encode();
        return !text.isEmpty() && fits(text)
                ? text
                : Snapshot.saying(known == null ? "waits for all ranks to join" : "waits for more than it can list")
                        .encode();
    }

    private synchronized void handle(ControlMessage message) throws ProtocolException {
        switch (message.kind()) {
            case CARD -> {
                cards.add(message.text());
                notifyAll();
            }
            case LEFT -> news.onLeft(message.number());
            case LOST -> news.onFailed(message.number(), message.text());
            case FAILED -> fail(message.text());
            default -> throw new ProtocolException("the launcher sent " + message.kind());
        }
    }

    private synchronized void fail(String cause) {
        if (failure == null) {
            failure = cause;
            notifyAll();
            news.onJobFailed(cause);
        }
    }
}
