package io.tutti.internal.launcher.job;

import io.tutti.error.MpiException;
import io.tutti.internal.launcher.LaunchException;
import io.tutti.internal.launcher.job.AgentChannel.Bytes;
import io.tutti.internal.transport.Daemons;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Runs a host's ranks for a launcher elsewhere. The end of its standard input, however that comes about, ends them.
 * What it has to complain of goes to standard error, which the launcher quotes.
 */
public final class Agent implements NodeLauncher.Listener {
    static final String GREETING = "tutti-agent ";

    private static final long LAST_OUTPUT_MILLIS = 30_000;

    /** A few within the shortest deadline. They also make TCP find out, in time, that the launcher is out of reach. */
    private static final long PULSE_MILLIS = 300;

    private final AgentChannel launcher;
    private final List<Thread> forwarders = new ArrayList<>();
    private final Executor inputWriter = Executors.newSingleThreadExecutor(Daemons.named("tutti-input"));

    private final ScheduledExecutorService pulses =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("tutti-pulse"));

    private Agent(AgentChannel launcher) {
        this.launcher = launcher;
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println(GREETING);
        System.setOut(System.err);
        try {
            new Agent(new AgentChannel(System.in, new FileOutputStream(FileDescriptor.out))).serve();
        } catch (EOFException done) {
            System.exit(0);
        } catch (IOException | LaunchException | MpiException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    private void serve() throws IOException, InterruptedException {
        try (LocalNodeLauncher nodeLauncher =
                new LocalNodeLauncher(launcher.receive(NodeLauncher.Share.class), Redirect.PIPE)) {
            try {
                launcher.send(nodeLauncher.site());
                while (true) {
                    obey(launcher.receive(Serializable.class), nodeLauncher);
                }
            } finally {
                pulses.shutdown();
                nodeLauncher.stop();
            }
        } finally {
            for (Thread forwarder : forwarders) {
                forwarder.join(LAST_OUTPUT_MILLIS);
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a timer
    private void obey(Object order, LocalNodeLauncher nodeLauncher) throws IOException {
        if (order instanceof AgentChannel.Reach reach) {
            launcher.send(new AgentChannel.Reach(nodeLauncher.reach(reach.places())));
        } else if (order instanceof AgentChannel.Start start) {
            // Before the first rank, the launcher reads only the answers to its questions.
            if (forwarders.isEmpty()) {
                pulses.scheduleWithFixedDelay(
                        () -> launcher.send(new AgentChannel.Heartbeat()), 0, PULSE_MILLIS, TimeUnit.MILLISECONDS);
            }
            nodeLauncher.start(start.rank(), start.task(), this);
        } else if (order instanceof AgentChannel.Kill kill) {
            nodeLauncher.kill(kill.rank());
        } else if (order instanceof Bytes input) {
            // A rank that does not read must not keep later orders waiting.
            inputWriter.execute(() -> writeInput(input.content(), nodeLauncher.inputOfFirstRank()));
        }
    }

    private void writeInput(byte[] content, OutputStream input) {
        try {
            if (content.length == 0) {
                input.close();
            } else {
                input.write(content);
                input.flush();
                launcher.send(new AgentChannel.Consumed());
            }
        } catch (IOException closed) {
            // The rank wants no more, and without the answer it gets none.
        }
    }

    @Override
    public void onStart(int rank, InputStream out, InputStream err) {
        forwarders.add(launcher.forward(rank, false, out, () -> {}));
        forwarders.add(launcher.forward(rank, true, err, () -> {}));
    }

    @Override
    public void onExit(int rank, int status) {
        launcher.send(new AgentChannel.Exit(rank, status));
    }

    @Override
    public void onNote(int rank, String text) {
        launcher.send(new AgentChannel.Note(rank, text));
    }

    @Override
    public void onUnreachable(int rank, String cause) {
        throw new IllegalStateException("rank " + rank + " runs on this machine");
    }
}
