package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.internal.control.Bootstrap;
import io.tutti.internal.runtime.settings.Settings;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.management.Attribute;
import javax.management.AttributeNotFoundException;
import javax.management.InvalidAttributeValueException;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.TabularData;
import org.junit.jupiter.api.Test;

class JmxTest {
    private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();

    private static Mpi open(String mode) {
        return new Mpi(Bootstrap.alone(Duration.ofMinutes(1)), new Settings(Map.of("TUTTI_JMX", mode), Map.of()));
    }

    private Set<ObjectName> beans(Mpi mpi, String pattern) throws JMException {
        long job = mpi.world().context.instance().rank().peerTable().identityOf(0) >>> Integer.SIZE;
        return server.queryNames(new ObjectName("io.tutti:job=%08x,%s".formatted(job, pattern)), null);
    }

    private ObjectName bean(Mpi mpi, String type) throws JMException {
        return beans(mpi, "rank=" + mpi.world().rank() + ",type=" + type)
                .iterator()
                .next();
    }

    private Object cell(ObjectName bean, String variable, String object, String element) throws JMException {
        return ((TabularData) server.getAttribute(bean, variable))
                .get(new Object[] {object, element})
                .get("value");
    }

    @Test
    void ranksThatShareAJvmEachShowTheirVariables() {
        try (Ranks job = new Ranks(Map.of("TUTTI_JMX", "on"), 0, 0)) {
            job.run(mpi -> {
                Communicator world = mpi.world();
                ObjectName bean = bean(mpi, "Performance");
                int other = 1 - world.rank();
                world.sendReceive(Buffer.of(new int[5 + other]), other, 0, Buffer.of(new int[6]), other, 0);
                assertThat(cell(bean, "bytes-sent", "" + other, "")).isEqualTo(4L * (5 + other));
                assertThat(cell(bean, "peer-state", "" + world.rank(), "")).isEqualTo("open");

                try (Communicator own = world.duplicate();
                        Window<int[]> window = world.windows().create(Buffer.of(new int[1]))) {
                    own.setName("halo");
                    window.setName("cells");
                    own.algorithms().force("bcast", "", "binomial");
                    own.broadcast(Buffer.of(new int[1]), 0);
                    assertThat(cell(bean, "algorithm-calls", "halo", "MPIR_Bcast_intra_binomial"))
                            .isEqualTo(1L);
                    assertThat(cell(bean, "window-requests", "cells", "")).isEqualTo(0L);
                }

                String[] names = Stream.of(server.getMBeanInfo(bean).getAttributes())
                        .map(MBeanAttributeInfo::getName)
                        .toArray(String[]::new);
                assertThat(server.getAttributes(bean, names))
                        .hasSameSizeAs(mpi.tools().performanceVariables());
                assertThat(((TabularData) server.getAttribute(bean, "window-requests")).size())
                        .isZero();
                assertThat((String) server.invoke(bean, "describe", null, null)).contains("rank " + world.rank());
            });
        }
    }

    @Test
    void aConsoleFindsARunningRankAndWritesItsSettings() throws Exception {
        try (Mpi hidden = open("off");
                Mpi mpi = open("auto")) {
            while (beans(mpi, "*").size() < 2) {
                Thread.sleep(10);
            }
            ObjectName settings = bean(mpi, "Settings");

            server.setAttribute(settings, new Attribute("buffered-send-limit", "2KiB"));

            assertThat(mpi.tools().controlVariable("buffered-send-limit").readBytes())
                    .isEqualTo(2048);
            assertThat(server.getAttribute(settings, "deadline")).isEqualTo("60s");
            assertThatThrownBy(() -> server.setAttribute(settings, new Attribute("deadline", "5s")))
                    .isInstanceOf(AttributeNotFoundException.class);
            assertThatThrownBy(() -> server.setAttribute(settings, new Attribute("buffered-send-limit", "much")))
                    .isInstanceOf(InvalidAttributeValueException.class)
                    .hasMessageContaining("'much'");
            assertThat(beans(hidden, "*")).isEmpty();
        }
    }

    @Test
    void aThreadThatOnlyLooksIsNoneOfTheApplications() {
        try (Mpi mpi = open("off")) {
            CompletableFuture.runAsync(() -> mpi.tools()
                            .session()
                            .handle("algorithm-calls", mpi.world())
                            .start()
                            .read())
                    .join();

            assertThat(mpi.world().context.progress().isSingleThreaded()).isTrue();
        }
    }

    @Test
    void closingLeavesNoBeanAndNoThread() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        for (int round = 0; round < 100; round++) {
            Mpi mpi = open(round % 2 == 0 ? "on" : "auto");
            mpi.close();
            assertThat(beans(mpi, "*")).isEmpty();
        }

        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (!before.contains(thread) && thread.getName().startsWith("tutti-jmx")) {
                thread.join(10_000);
                assertThat(thread.isAlive()).isFalse();
            }
        }
    }
}
