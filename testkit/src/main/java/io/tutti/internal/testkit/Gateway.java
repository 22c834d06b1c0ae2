package io.tutti.internal.testkit;

import io.tutti.internal.runtime.bootstrap.Bootstrap;
import io.tutti.internal.runtime.bootstrap.JobListener;
import io.tutti.internal.runtime.control.ControlChannel;
import io.tutti.internal.runtime.control.ControlMessage;
import io.tutti.internal.runtime.control.ControlMessage.Kind;
import io.tutti.internal.runtime.control.ControlServer;
import io.tutti.internal.runtime.control.Welcome;
import io.tutti.internal.runtime.diagnosis.Farewell;
import io.tutti.internal.runtime.diagnosis.Snapshot;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;

/** Plays the launcher's part, so that {@code Mpi.init()} in a rank's process joins the test's {@link JobSeries}. */
final class Gateway implements ControlServer.Listener, AutoCloseable {
    private final Map<ControlChannel, Bootstrap> members = new ConcurrentHashMap<>();
    private final Map<Integer, ControlChannel> newest = new ConcurrentHashMap<>();
    private final Map<Integer, CompletableFuture<Snapshot>> questions = new ConcurrentHashMap<>();
    private final AtomicInteger asked = new AtomicInteger();
    private final JobSeries jobs;
    private final IntPredicate isLost;
    private final ControlServer server;

    /** @param isLost whether a rank was killed on purpose, so that its hang-up does not end the job */
    Gateway(JobSeries jobs, int ranks, IntPredicate isLost) throws IOException {
        this.jobs = jobs;
        this.isLost = isLost;
        server = new ControlServer(
                new ServerSocket(0, ranks, InetAddress.getLoopbackAddress()),
                ranks,
                UUID.randomUUID().toString(),
                this);
    }

    Map<String, String> environment(int rank) {
        return server.environment(rank, InetAddress.getLoopbackAddress().getHostAddress());
    }

    /** Asks what a rank is doing, if it is in a job. */
    Optional<CompletableFuture<Snapshot>> ask(int rank) {
        return Optional.ofNullable(newest.get(rank)).map(channel -> {
            int question = asked.incrementAndGet();
            CompletableFuture<Snapshot> answer = new CompletableFuture<>();
            questions.put(question, answer);
            channel.sendIfOpen(new ControlMessage(Kind.SNAPSHOT, question));
            return answer;
        });
    }

    @Override
    public void onMessage(int rank, ControlChannel channel, ControlMessage message) {
        try {
            Bootstrap member = members.get(channel);
            if (member == null) {
                admit(rank, channel);
                return;
            }
            switch (message.kind()) {
                case CARD -> {
                    List<String> cards = member.allgather(message.text());
                    for (int other = 0; other < cards.size(); other++) {
                        channel.sendIfOpen(new ControlMessage(Kind.CARD, other, cards.get(other)));
                    }
                }
                case LOST -> member.accuse(message.number(), message.text());
                case FAREWELL -> member.bidFarewell(Farewell.decode(message.text()));
                case SNAPSHOT ->
                    Objects.requireNonNull(questions.remove(message.number()))
                            .complete(Snapshot.decode(message.text()));
                case LEFT -> member.leave();
                case ABORT -> {
                    member.abort(message.number(), message.text());
                    channel.close(); // the rank waits for that, or to be ended
                }
                default -> {} // whom a rank blames shows in its exception
            }
        } catch (RuntimeException e) {
            channel.sendIfOpen(new ControlMessage(Kind.FAILED, 0, String.valueOf(e.getMessage())));
        }
    }

    private void admit(int rank, ControlChannel channel) {
        Bootstrap member = jobs.join(rank);
        members.put(channel, member);
        newest.put(rank, channel);
        channel.sendIfOpen(Welcome.encode(member.placement()));
        member.listen(new JobListener() {
            @Override
            public void onLeft(int other) {
                if (other != rank) {
                    channel.sendIfOpen(new ControlMessage(Kind.LEFT, other));
                }
            }

            @Override
            public void onFailed(int other, String cause) {
                channel.sendIfOpen(new ControlMessage(Kind.LOST, other, cause));
            }

            @Override
            public void onJobFailed(String cause) {
                channel.sendIfOpen(new ControlMessage(Kind.FAILED, 0, ControlChannel.clip(cause)));
            }
        });
    }

    @Override
    public void onHangUp(int rank, ControlChannel channel) {
        newest.remove(rank, channel);
        Bootstrap member = members.remove(channel);
        if (member != null && !isLost.test(rank)) {
            member.close();
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
