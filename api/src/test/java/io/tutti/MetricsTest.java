package io.tutti;

import static io.tutti.Flows.await;
import static io.tutti.Flows.collect;
import static io.tutti.Flows.generate;
import static io.tutti.Flows.pipe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.micrometer.TuttiMetrics;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The variables of streams, and the binder for Micrometer. */
class MetricsTest {
    private static final long COUNT = 50_000;

    private final Ranks ranks = Ranks.onNodes(0, 0);

    @AfterEach
    void stop() {
        ranks.close();
    }

    /** {@link Ranks} has the deadline. */
    private static void until(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(5);
        }
    }

    @Test
    void aStreamThatNobodyReadsShowsAsBacklogAndTimeBlocked() {
        ranks.run(mpi -> {
            Communicator world = mpi.world();
            boolean sends = world.rank() == 0;
            try (PerformanceSession session = mpi.tools().session()) {
                PerformanceHandle elements =
                        session.handle(sends ? "stream-elements-sent" : "stream-elements-received");
                PerformanceHandle backlog = session.handle(sends ? "stream-send-backlog" : "stream-receive-backlog");
                PerformanceHandle blocked = session.handle("stream-blocked-time");
                session.start();
                if (sends) {
                    CompletionStage<Void> done =
                            pipe(generate(COUNT, n -> n), world.streams().send(Long.class, 1, 7));
                    until(() -> backlog.read() > 0 && blocked.read() > 0);
                    long soFar = blocked.read();
                    until(() -> blocked.read() > soFar);
                    world.barrier();
                    await(done);
                } else {
                    Flow.Publisher<Long> stream = world.streams().receive(Long.class, 0, 7);
                    until(() -> backlog.read() > 0);
                    assertThat(elements.read()).isZero();
                    world.barrier();
                    assertThat(collect(stream).all()).hasSize((int) COUNT);
                }
                long blockedAtEnd = blocked.read();
                assertThat(elements.readElements()).isEqualTo(Map.of("channel 7 on world", COUNT));
                assertThat(backlog.read()).isZero();
                assertThat(blocked.read()).isEqualTo(blockedAtEnd);
            }
        });
    }

    @Test
    void aFailedStreamLeavesNoBacklog() {
        ranks.run(mpi -> {
            Streams streams = mpi.self().streams();
            CompletionStage<Void> done = pipe(generate(COUNT, n -> n), streams.send(Long.class, 0, 0));
            streams.receive(Long.class, 0, 0);
            until(() -> total(mpi, "stream-blocked-time") > 0 && total(mpi, "stream-receive-backlog") > 0);
            mpi.self().recovery().revoke();
            assertThat(Flows.failureOf(done)).hasMessageContaining("revoked");
            until(() -> total(mpi, "stream-send-backlog") + total(mpi, "stream-receive-backlog") == 0);
        });
    }

    private static double total(Mpi mpi, String variable) {
        return mpi.tools().measure(variable).stream()
                .mapToDouble(Tools.Measurement::value)
                .sum();
    }

    @Test
    void theBinderHasEveryVariableAndFollowsItsObjects() {
        ranks.run(mpi -> {
            Communicator world = mpi.world();
            MeterRegistry registry = new SimpleMeterRegistry();
            TuttiMetrics metrics = new TuttiMetrics(mpi, Tags.of("job", "test"), Duration.ofMillis(10));
            metrics.bindTo(registry);
            int other = 1 - world.rank();
            Tags link = Tags.of("job", "test", "rank", "" + world.rank(), "peer", "" + other);
            world.sendReceive(Buffer.of(new byte[100]), other, 0, Buffer.of(new byte[100]), other, 0);
            until(() -> registry.get("tutti.bytes.sent")
                            .tags(link)
                            .functionCounter()
                            .count()
                    == 100);
            assertThat(registry.get("tutti.credit.used").tags(link).gauge().value())
                    .isBetween(0.0, 1.0);
            assertThat(registry.get("tutti.idle.time").meter().getId().getBaseUnit())
                    .isEqualTo("seconds");

            Flow.Processor<Long, Long> shuffle = world.streams().consistentShuffle(Long.class, n -> n, 3);
            generate(100, n -> n).subscribe(shuffle);
            assertThat(collect(shuffle).all()).allMatch(n -> world.streams().consistentRankOf(n) == world.rank());
            try (Window<?> window = world.windows().allocate(Datatype.INT, 1)) {
                for (PerformanceVariable variable : mpi.tools().performanceVariables()) {
                    until(() -> registry.find("tutti." + variable.name().replace('-', '.'))
                                    .meter()
                            != null);
                }
            }
            until(() -> registry.find("tutti.window.requests").meter() == null);
            until(() -> registry.get("tutti.stream.elements.sent")
                            .tag("element", "shuffle 3 on world")
                            .functionCounter()
                            .count()
                    == 100);

            metrics.close();
            assertThat(registry.getMeters()).isEmpty();
            assertThatThrownBy(() -> metrics.bindTo(registry)).hasMessage("these metrics are closed");
        });
    }
}
