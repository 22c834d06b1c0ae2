package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Command;
import io.tutti.Intercommunicator;
import io.tutti.Mpi;
import org.junit.jupiter.api.Test;

class SpawnTest extends Jobs {
    public static final class Family {
        public static void main(String[] args) throws InterruptedException {
            boolean isChild = args.length > 0;
            try (Mpi mpi = Mpi.init()) {
                Intercommunicator others = isChild
                        ? mpi.parent().orElseThrow()
                        : mpi.world().processes().spawn(0, Command.of(Family.class, "child"));
                others.processes().disconnect();
            }
            Thread.sleep(isChild ? 500 : 0);
            System.out.println(isChild ? "child" : "parent");
        }
    }

    @Test
    void theChildOfAJarFindsTuttiAndMayFinishLast() throws Exception {
        writeJar("app.jar", Family.class.getName(), TEST_CLASSES);
        assertThat(tutti("run -n 1 -jar app.jar").finish().cleanOutput()).containsExactlyInAnyOrder("parent", "child");
    }
}
