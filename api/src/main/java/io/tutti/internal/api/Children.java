package io.tutti.internal.api;

import io.tutti.Command;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.control.Bootstraps;
import io.tutti.internal.runtime.control.ControlChannel;
import io.tutti.internal.runtime.control.Door;
import io.tutti.internal.runtime.control.Meeting;
import io.tutti.internal.runtime.control.Network;
import io.tutti.internal.runtime.settings.Settings;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A job that a rank starts on its own host. The children meet at a rendezvous that it holds, and then call it. */
public final class Children {
    private static final int MAX_RANKS = 4096;

    private final List<Process> processes = new ArrayList<>();
    private final CompletableFuture<String> trouble = new CompletableFuture<>();

    private Children() {}

    /** Returns the call of the children's first rank. If none comes, no child is left. */
    public static Door.Call spawn(Rank parent, List<Command> commands) throws IOException {
        long size = commands.stream().mapToLong(Command::ranks).sum();
        if (size < 1 || size > MAX_RANKS) {
            throw new IOException("a job has from 1 to " + MAX_RANKS + " ranks, not " + size);
        }
        Children children = new Children();
        try {
            return children.start(
                    parent,
                    commands.stream()
                            .flatMap(command -> Collections.nCopies(command.ranks(), command).stream())
                            .toList());
        } catch (IOException e) {
            String cause = children.trouble.getNow(e.getMessage());
            children.processes.forEach(Process::destroyForcibly);
            throw new IOException(cause, e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // callbacks that cannot fail
    private Door.Call start(Rank parent, List<Command> ranks) throws IOException {
        Duration deadline = parent.settings().get(Settings.DEADLINE);
        String secret = UUID.randomUUID().toString();
        InetAddress address = parent.roster().address();
        try (Door door = new Door(Network.of(parent.settings()), address);
                Meeting meeting = new Meeting(
                        InetSocketAddress.createUnresolved("localhost", 0), ranks.size(), secret, deadline)) {
            Map<String, String> common = Map.of(
                    Bootstraps.PARENT,
                    door.name(),
                    Bootstraps.RENDEZVOUS,
                    "localhost:" + meeting.address().getPort(),
                    Bootstraps.SIZE,
                    String.valueOf(ranks.size()),
                    ControlChannel.SECRET,
                    secret,
                    Settings.INTERFACE.variable(),
                    NetworkInterface.getByInetAddress(address).getName(),
                    Settings.TRANSPORT.variable(),
                    "auto");
            for (Command command : ranks) {
                startRank(command, common);
            }
            String late = "the children have not called Mpi.init within " + deadline.toSeconds() + " s";
            trouble.completeOnTimeout(late, deadline.toMillis(), TimeUnit.MILLISECONDS)
                    .thenRun(door::close);
            Door.Call call = door.accept(deadline, parent.roster()::countDropped);
            // The launcher ends whatever a rank leaves running, so this JVM outlives its children.
            Thread keeper =
                    new Thread(() -> processes.forEach(child -> child.onExit().join()), "tutti-children");
            keeper.setDaemon(false);
            keeper.start();
            return call;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a callback that cannot fail
    private void startRank(Command command, Map<String, String> common) throws IOException {
        int rank = processes.size();
        ProcessBuilder builder = new ProcessBuilder(commandLine(command.words()))
                .inheritIO()
                .redirectInput(Redirect.from(new File("/dev/null")))
                .directory(command.directory().toAbsolutePath().toFile());
        builder.environment().remove(ControlChannel.LAUNCHER);
        builder.environment().putAll(common);
        builder.environment().put(ControlChannel.RANK, String.valueOf(rank));
        Process child = builder.start();
        processes.add(child);
        child.onExit()
                .thenRun(() -> trouble.complete("child %d, %s, exited with status %d before it had joined"
                        .formatted(rank, command.words(), child.exitValue())));
    }

    /** A JVM inherits this one's class path and options, but for a debugger, whose port is taken. */
    private static List<String> commandLine(List<String> words) {
        if (!Path.of(words.get(0)).endsWith("java")) {
            return words;
        }
        List<String> line = new ArrayList<>();
        line.add(
                words.get(0).equals("java")
                        ? Path.of(System.getProperty("java.home"), "bin", "java")
                                .toString()
                        : words.get(0));
        line.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        line.removeIf(option -> option.matches("-(agentlib:|Xrun)jdwp.*"));
        List<String> classPath = List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));
        line.add("-cp");
        line.add(String.join(
                File.pathSeparator,
                classPath.stream()
                        .map(entry -> new File(entry).getAbsolutePath())
                        .toList()));
        line.addAll(words.subList(1, words.size()));
        return line;
    }
}
