package io.tutti.internal.runtime.bootstrap;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.control.Bootstrap;
import io.tutti.internal.control.join.Pmi;
import io.tutti.internal.control.join.Rendezvous;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.Environment;
import io.tutti.internal.control.net.Network;
import io.tutti.internal.control.protocol.JoinRequest;
import io.tutti.internal.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds out from the environment who has started this process, and joins that job. */
public final class Bootstraps {
    /** The name of the port at which the parent of a spawned job waits. */
    public static final String PARENT = "TUTTI_PARENT";

    public static final String RENDEZVOUS = "TUTTI_RENDEZVOUS";
    private static final String POD_INDEX = "JOB_COMPLETION_INDEX";

    /** Not SLURM_NTASKS, which a batch shell has too. */
    private static final List<String> SIZES = List.of(
            ControlAddress.SIZE, "PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS");

    private static final List<String> RANKS = List.of(ControlAddress.RANK, "PMI_RANK", "PMIX_RANK");

    private Bootstraps() {}

    public static Bootstrap join(Settings settings) {
        Map<String, String> environment = settings.environment();
        if (environment.containsKey(ControlAddress.LAUNCHER)) {
            return Bootstrap.ofLauncher(environment, settings.get(Settings.DEADLINE));
        }
        try {
            return withoutLauncher(environment, settings);
        } catch (IOException e) {
            throw new MpiException(ErrorClass.OTHER, "cannot join the job: " + e.getMessage(), e);
        }
    }

    /** Joins whatever job is found at an address. */
    public static Bootstrap join(Rendezvous rendezvous, Settings settings) throws IOException {
        Optional<Bootstrap> placed = rendezvous.placed(settings.get(Settings.DEADLINE));
        return placed.isPresent() ? placed.get() : PeerJoin.join(rendezvous, settings);
    }

    private static Bootstrap withoutLauncher(Map<String, String> environment, Settings settings) throws IOException {
        Duration joinDeadline = settings.get(Settings.JOIN_DEADLINE);
        if (environment.containsKey(RENDEZVOUS)) {
            boolean isPod = environment.containsKey(POD_INDEX) && !environment.containsKey(ControlAddress.RANK);
            InetSocketAddress endpoint = Network.parseEndpoint(Environment.required(environment, RENDEZVOUS));
            int rank = Environment.number(environment, isPod ? POD_INDEX : ControlAddress.RANK);
            int size = Environment.number(environment, ControlAddress.SIZE);
            ControlAddress address =
                    new ControlAddress(endpoint, Environment.required(environment, ControlAddress.SECRET));
            boolean isHost = rank == 0 && !environment.containsKey(PARENT);
            return join(
                    new Rendezvous(
                            address,
                            new JoinRequest(rank, size, 0, joinDeadline),
                            isHost,
                            settings.get(Settings.ENCRYPTION)),
                    settings);
        }
        if (environment.containsKey("PMI_FD") || environment.containsKey("PMI_PORT")) {
            return PeerJoin.join(Pmi.open(environment, joinDeadline), settings);
        }
        SIZES.forEach(name -> refuseUnless(environment, name, "1"));
        RANKS.forEach(name -> refuseUnless(environment, name, "0"));
        return Bootstrap.alone(settings.get(Settings.DEADLINE));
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
}
