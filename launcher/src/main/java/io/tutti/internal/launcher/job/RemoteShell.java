package io.tutti.internal.launcher.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tutti.internal.control.process.ProcessGroup;
import io.tutti.internal.control.process.Shells;
import io.tutti.internal.launcher.hosts.Host;
import io.tutti.internal.launcher.program.Installation;
import io.tutti.internal.launcher.program.ShippedJars;
import io.tutti.internal.transport.Daemons;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.agrona.CloseHelper;

/**
 * A shell on another host, which becomes an {@link Agent}. Its command line is just {@code sh}: all else travels on its
 * standard input, so no login shell can mangle it and no process list shows it.
 */
final class RemoteShell {
    private static final int MAX_COMPLAINT_LINES = 10;
    private static final int MAX_LINE_BYTES = 1 << 20;
    private static final int PIECE_BYTES = 1 << 16;

    final Watchdog watchdog;

    private final Host host;
    private final JobPlan.Access access;
    private final ProcessGroup group = new ProcessGroup(null);
    private final Process process;
    private final CompletableFuture<String> complaint;

    RemoteShell(Host host, JobPlan.Access access, Duration patience) throws IOException {
        this.host = host;
        this.access = access;
        process = group.start(0, new ProcessBuilder(Shells.open(access.shell(), host.destination())));
        watchdog = new Watchdog(process, patience, this::kill);
        complaint = CompletableFuture.supplyAsync(
                () -> process.errorReader().lines().collect(Collectors.joining("\n")),
                task -> Daemons.named("tutti-shell").newThread(task).start());
    }

    /** Waits until the host answers, and returns its directory for jars. */
    String logIn() throws IOException {
        write("{ java=" + Shells.quote(access.java()) + " cache=" + Shells.quote(access.cache()) + "\n"
                + Shells.script(RemoteShell.class, "agent.sh") + "}");
        return expect("tutti-cache ");
    }

    /** Sends the jars that the cache lacks, and starts the agent. */
    AgentChannel startAgent(ShippedJars shipment, String cache) throws IOException {
        List<String> classPath = shipment.add(Installation.classPath(), cache);
        Map<String, Path> jars = shipment.jars();
        write(String.join(" ", jars.keySet()));
        for (String name : expect("tutti-missing ").split(" ", -1)) {
            Path jar = jars.get(name);
            if (jar != null) {
                write(String.valueOf(Files.size(jar)));
                send(jar);
                expect("tutti-stored "); // head may read ahead, so nothing follows a jar until it is stored
            }
        }
        write(String.join(":", classPath));
        write("-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData "
                + String.join(" ", Installation.FLAGS_FOR_ANY_JVM) + " " + Agent.class.getName());
        expect(Agent.GREETING);
        return new AgentChannel(process.getInputStream(), process.getOutputStream());
    }

    private void send(Path jar) throws IOException {
        try (InputStream bytes = Files.newInputStream(jar)) {
            for (byte[] piece = bytes.readNBytes(PIECE_BYTES);
                    piece.length > 0;
                    piece = bytes.readNBytes(PIECE_BYTES)) {
                write(piece);
            }
        }
    }

    private void write(String line) throws IOException {
        write((line + "\n").getBytes(UTF_8));
    }

    private void write(byte[] bytes) throws IOException {
        watchdog.during(() -> {
            process.getOutputStream().write(bytes);
            process.getOutputStream().flush();
            return bytes;
        });
    }

    private String expect(String start) throws IOException {
        return watchdog.during(() -> readLine(process.getInputStream(), start));
    }

    /** The rest of the next line that starts so. Other lines are the chatter of login scripts. */
    static String readLine(InputStream in, String start) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next; (next = in.read()) >= 0; ) {
            if (line.size() > MAX_LINE_BYTES) {
                throw new ProtocolException(
                        "the remote shell printed a line of more than " + MAX_LINE_BYTES + " bytes");
            } else if (next != '\n') {
                line.write(next);
            } else if (line.toString(UTF_8).startsWith(start)) {
                return line.toString(UTF_8).substring(start.length());
            } else {
                line.reset();
            }
        }
        throw new EOFException();
    }

    /** Ends a shell whose agent has failed to start, and returns the error for the user. */
    IOException giveUp(IOException failure) {
        // A file of the shipment is one of this machine, of which the shell knows nothing.
        String reason = failure instanceof FileSystemException ? failure.toString() : explain(failure);
        kill();
        return new IOException("cannot start on " + host.name() + ": " + reason, failure);
    }

    /** Why the conversation has broken off with this exception: mostly the shell's own last words. */
    String explain(IOException failure) {
        if (watchdog.hasExpired()) {
            return "nothing was heard from it for " + watchdog.patience().toSeconds() + " s";
        }
        if (failure instanceof ProtocolException) {
            return String.valueOf(failure.getMessage());
        }
        List<String> lines = Objects.requireNonNull(complaint
                        .copy()
                        .completeOnTimeout("", 1, TimeUnit.SECONDS)
                        .join())
                .lines()
                .toList();
        return lines.isEmpty()
                ? "no answer"
                : String.join("\n", lines.subList(Math.max(0, lines.size() - MAX_COMPLAINT_LINES), lines.size()));
    }

    /** Whether it has ended with a status that says that a command was not found or could not run. */
    boolean isMisconfigured() {
        return awaitExit(1) && (process.exitValue() == 126 || process.exitValue() == 127);
    }

    /** Ends the agent's input, and so the agent. */
    void hangUp() {
        CloseHelper.quietClose(process.getOutputStream());
    }

    boolean awaitExit(long seconds) {
        return group.awaitExits(TimeUnit.SECONDS.toMillis(seconds));
    }

    void kill() {
        group.kill(0);
    }
}
