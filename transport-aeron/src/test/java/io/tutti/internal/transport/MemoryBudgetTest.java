package io.tutti.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryBudgetTest {
    private static final long MIB = 1 << 20;

    private static LinkPlan plan(int ranks, LinkKind kind, Path directory) {
        return new LinkPlan(
                0,
                Collections.nCopies(ranks, kind),
                directory,
                InetAddress.getLoopbackAddress(),
                ranks,
                Duration.ofSeconds(1));
    }

    @Test
    void linksShrinkUntilAllRanksFit() {
        LinkPlan plan = plan(16, LinkKind.RING, Path.of("shm"));
        MemoryBudget tight = MemoryBudget.within(64 * MIB, plan);

        assertThat(16 * tight.bytesWithinNode(15, 0)).isBetween(16 * MIB, 32 * MIB);
        assertThat(tight.ringCapacity())
                .isLessThan(MemoryBudget.within(4096 * MIB, plan).ringCapacity());
    }

    @Test
    void remoteRanksDoNotShrinkTheRings() {
        List<LinkKind> kinds = new ArrayList<>(Collections.nCopies(8, LinkKind.RING));
        kinds.addAll(Collections.nCopies(4088, LinkKind.UDP));
        LinkPlan large = new LinkPlan(0, kinds, Path.of("shm"), InetAddress.getLoopbackAddress(), 8, Duration.ZERO);

        assertThat(MemoryBudget.within(64 * MIB, large).ringCapacity())
                .isEqualTo(MemoryBudget.within(64 * MIB, plan(8, LinkKind.RING, Path.of("shm")))
                        .ringCapacity());
    }

    @Test
    void tooLittleMemoryIsNamed() {
        assertThatThrownBy(() -> MemoryBudget.within(MIB / 2, plan(2, LinkKind.UDP, Path.of("shm"))))
                .hasMessageContainingAll("too little shared memory", "shm", "512 KiB free");
    }

    @Test
    void theBudgetCoversADriversFiles(@TempDir Path directory) throws IOException {
        IpcDriver driver = IpcDriver.start(directory, 1);
        try (driver;
                Stream<Path> files = Files.walk(directory)) {
            assertThat(files.mapToLong(file -> file.toFile().length()).sum())
                    .isLessThanOrEqualTo(MemoryBudget.minimumBytes(1, 0, LinkKind.IPC));
        }
    }
}
