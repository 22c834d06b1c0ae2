package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Command;
import io.tutti.Intercommunicator;
import io.tutti.Mpi;
import java.util.Arrays;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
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

    /** Parents spawn two programs, which then find the parents' port by name and connect once more. */
    public static final class OpenMpiFamily {
        public static void main(String[] args) {
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            Intercomm family = Intercomm.getParent();
            boolean isRoot = family.isNull() && world.getRank() == 0;
            String service = args[0];
            String port = isRoot ? Intracomm.openPort() : null;
            Intercomm second;
            if (family.isNull()) {
                if (isRoot) {
                    Intracomm.publishName(service, port);
                }
                String main = OpenMpiFamily.class.getName();
                String[][] argv = {{main, service, "10"}, {main, service, "20"}};
                int[] codes = {-1, -1};
                family = world.spawnMultiple(
                        isRoot ? new String[] {"java", "java"} : null, argv, new int[] {1, 1}, null, 0, codes);
                second = world.accept(port, 0);
                int[] sum = new int[1];
                second.allReduce(new int[1], sum, 1, MPI.INT, MPI.SUM);
                System.out.println(family.getRemoteSize() + " children " + Arrays.toString(codes) + " sent " + sum[0]);
            } else {
                second = world.connect(Intracomm.lookupName(service), 0);
                second.allReduce(new int[] {Integer.parseInt(args[1])}, new int[1], 1, MPI.INT, MPI.SUM);
            }
            second.disconnect();
            family.disconnect();
            if (isRoot) {
                Intracomm.unpublishName(service, port);
                Intracomm.closePort(port);
                try {
                    Intracomm.lookupName(service);
                } catch (MPIException e) {
                    System.out.println("withdrawn: " + (e.getErrorClass() == MPI.ERR_NAME));
                }
            }
            MPI.Finalize();
        }
    }

    @Test
    void packageMpiSpawnsPublishesAndConnects() throws Exception {
        String service = "family-" + ProcessHandle.current().pid();

        assertThat(run("-n 2", OpenMpiFamily.class, service).finish().cleanOutput())
                .containsExactlyInAnyOrder("2 children [0, 0] sent 30", "2 children [0, 0] sent 30", "withdrawn: true");
    }

    @Test
    void theChildOfAJarFindsTuttiAndMayFinishLast() throws Exception {
        writeJar("app.jar", Family.class.getName(), TEST_CLASSES);
        assertThat(tutti("run -n 1 -jar app.jar").finish().cleanOutput()).containsExactlyInAnyOrder("parent", "child");
    }
}
