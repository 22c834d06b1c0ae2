package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class RestartTest extends Jobs {
    private static final int STEP_AT = 16;

    @Test
    void heatRestartsOnOtherRanksAfterACrashWhileItWrites() throws Exception {
        Path saved = directory.resolve("saved");
        Path draft = directory.resolve("saved.tmp");
        Running crashing = tutti("run -n 2 heat --size 23 --tolerance -1 --checkpoint saved --every 1");
        crashing.await(
                "a draft beside a checkpoint",
                () -> !crashing.process().isAlive() || (Files.exists(saved) && Files.exists(draft)));
        crashing.process().descendants().forEach(ProcessHandle::destroyForcibly);
        assertThat(crashing.finish().status()).isNotZero();
        int step = ByteBuffer.wrap(Files.readAllBytes(saved)).getInt(STEP_AT);

        // Enough steps for the heat to cross from one strip to the next.
        String steps = " --steps " + (step + 23);
        Running serial = tutti("run -n 1 heat --size 23 --tolerance -1 --checkpoint serial" + steps);
        assertThat(tutti("run -n 3 heat --tolerance -1 --restart saved --checkpoint saved" + steps)
                        .finish()
                        .cleanOutput())
                .contains("restarted from saved at step " + step);
        serial.finish().cleanOutput();

        assertThat(saved).hasSameBinaryContentAs(directory.resolve("serial"));
        assertThat(draft).doesNotExist();
    }
}
