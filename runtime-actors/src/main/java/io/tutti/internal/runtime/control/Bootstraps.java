package io.tutti.internal.runtime.control;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.bootstrap.Bootstrap;
import io.tutti.internal.runtime.bootstrap.LocalJob;
import io.tutti.internal.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;

/** Finds out from the environment who has started this process, and joins that job. */
public final class Bootstraps {
    /** The name of the port at which the parent of a spawned job waits. */
    public static final String PARENT = "TUTTI_PARENT";

    public static final String RENDEZVOUS = "TUTTI_RENDEZVOUS";
    public static final String SIZE = "TUTTI_SIZE";
    private static final String POD_INDEX = "JOB_COMPLETION_INDEX";

    /** Not SLURM_NTASKS, which a batch shell has too. */
    private static final List<String> SIZES =
            List.of(SIZE, "PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS");

    private static final List<String> RANKS = List.of(ControlChannel.RANK, "PMI_RANK", "PMIX_RANK");

    private Bootstraps() {}

    public static Bootstrap join(Settings settings) {
        return LauncherBootstrap.connect(settings.environment()).orElseGet(() -> withoutLauncher(settings));
    }

    private static Bootstrap withoutLauncher(Settings settings) {
        Map<String, String> environment = settings.environment();
        try {
            if (environment.containsKey(RENDEZVOUS)) {
                boolean isPod = environment.containsKey(POD_INDEX) && !environment.containsKey(ControlChannel.RANK);
                InetSocketAddress address = Network.parseEndpoint(required(environment, RENDEZVOUS));
                int rank = number(environment, isPod ? POD_INDEX : ControlChannel.RANK);
                int size = number(environment, SIZE);
                String secret = required(environment, ControlChannel.SECRET);
                Seat seat = new Seat(rank, size, 0, settings.get(Settings.JOIN_DEADLINE));
                Exchange rendezvous = environment.containsKey(PARENT)
                        ? Rendezvous.attend(address, seat, secret)
                        : Rendezvous.open(address, seat, secret);
                return PeerBootstrap.join(rendezvous, settings);
            }
            if (environment.containsKey("PMI_FD") || environment.containsKey("PMI_PORT")) {
                return PeerBootstrap.join(Pmi.open(environment), settings);
            }
        } catch (IOException e) {
            throw new MpiException(ErrorClass.OTHER, "cannot join the job: " + e.getMessage(), e);
        }
        SIZES.forEach(name -> refuseUnless(environment, name, "1"));
        RANKS.forEach(name -> refuseUnless(environment, name, "0"));
        return LocalJob.alone();
    }

    private static void refuseUnless(Map<String, String> environment, String name, String alone) {
        String value = environment.getOrDefault(name, "").strip();
        if (!value.isEmpty() && !value.equals(alone)) {
            throw new MpiException(
                    ErrorClass.OTHER,
                    name + "=" + value + " says that this is one of several ranks, but there is no way to join them."
                            + " Use 'tutti run', 'srun --mpi=pmi2' or MPICH's mpiexec, or set " + RENDEZVOUS);
        }
    }

    static int number(Map<String, String> environment, String name) throws IOException {
        String value = required(environment, name);
        if (!value.matches("\\d{1,9}")) {
            throw new IOException(name + " must be a number, not '" + value + "'");
        }
        return Integer.parseInt(value);
    }

    /** Stripped, since a secret that comes from a file tends to end in a line break. */
    private static String required(Map<String, String> environment, String name) throws IOException {
        String value = environment.getOrDefault(name, "").strip();
        if (value.isEmpty()) {
            throw new IOException(name + " is not set");
        }
        return value;
    }
}
