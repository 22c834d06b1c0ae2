package io.tutti.internal.launcher.job;

import io.tutti.internal.launcher.hosts.Binding;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** A host, as the launcher drives it: this machine, or an {@link Agent} on another. */
interface NodeLauncher extends Closeable {

    /**
     * A host's share of a job.
     *
     * @param nodes the node of each rank that it runs
     * @param size the number of ranks on all hosts
     * @param spansHosts whether the job, with its launcher, is on more than one host
     * @param environment what each of its ranks gets, unless the rank's own command says otherwise
     * @param directory the launcher's working directory
     */
    record Share(
            List<Integer> nodes,
            int size,
            boolean spansHosts,
            Binding binding,
            Map<String, String> environment,
            String directory)
            implements Serializable {}

    /** The host's own name, the job's directory there, and the card of its beacon, if the job spans hosts. */
    record Site(String name, String directory, String beacon) implements Serializable {}

    /** Hears of the ranks, on any thread. */
    interface Listener {
        void onStart(int rank, InputStream out, InputStream err);

        void onExit(int rank, int status);

        void onUnreachable(int rank, String cause);

        /** Something that the user should know of a rank that has started and not yet exited. */
        void onNote(int rank, String text);
    }

    Site site();

    /** The address at which this host reaches each of these beacons. */
    List<String> reach(List<String> beacons) throws IOException;

    void start(int rank, RankCommand task, Listener listener) throws IOException;

    void kill(int rank);

    /** Starts to end the ranks that still run. Closing waits for that, and cleans up. */
    void stop();
}
