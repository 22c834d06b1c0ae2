package io.tutti.internal.api;

import io.tutti.Command;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.Network;
import io.tutti.internal.control.process.ProcessGroup;
import io.tutti.internal.control.process.Shells;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts one rank of a spawned job, on this host or through the remote shell. */
final class ChildProcess {
    private static final String AGENT = "-javaagent:";

    /** The shell reads all of this first. The end of its input then means that the parent is gone. */
    private static final String SCRIPT = """
            { %s; exec 3<&0
            %s </dev/null 3<&- & child=$!
            (read -r never <&3; kill -s KILL $child) >/dev/null 2>&1 & watcher=$!
            wait $child; status=$?; kill $watcher 2>/dev/null; exit $status; }
            """;

    private ChildProcess() {}

    static boolean isLocal(Command command) throws IOException {
        return command.host().isEmpty() || Network.isThisHost(command.host());
    }

    static void start(ProcessGroup group, int rank, Command command, Map<String, String> variables, String remoteShell)
            throws IOException {
        Path directory = command.directory().toAbsolutePath();
        if (isLocal(command)) {
            ProcessBuilder builder = new ProcessBuilder(commandLine(command.words(), false))
                    .inheritIO()
                    .redirectInput(Redirect.from(new File("/dev/null")))
                    .directory(directory.toFile());
            builder.environment().remove(ControlAddress.LAUNCHER);
            builder.environment().putAll(variables);
            group.start(rank, builder);
            return;
        }
        boolean isChosen = !command.directory().toString().isEmpty();
        List<String> steps = new ArrayList<>();
        steps.add("cd " + Shells.quote(directory.toString()) + (isChosen ? " || exit" : " 2>/dev/null"));
        // On the shell's input, where no list of processes shows the secret.
        variables.forEach((name, value) -> steps.add("export " + Shells.quote(name + "=" + value)));
        String line =
                commandLine(command.words(), true).stream().map(Shells::quote).collect(Collectors.joining(" "));
        ProcessBuilder shell = new ProcessBuilder(Shells.open(remoteShell, command.host()))
                .inheritIO()
                .redirectInput(Redirect.PIPE);
        Shells.tell(group.start(rank, shell), SCRIPT.formatted(String.join("; ", steps), line));
    }

    /** A JVM inherits this one's class path and options, but for a debugger, whose port is taken. */
    private static List<String> commandLine(List<String> words, boolean isRemote) throws IOException {
        if (!Path.of(words.get(0)).endsWith("java")) {
            return words;
        }
        String ownJava = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> line = new ArrayList<>(List.of(words.get(0).equals("java") ? ownJava : words.get(0)));
        List<String> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            classPath.add(new File(entry).getAbsolutePath());
        }
        for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
            List<String> added = isRemote && option.startsWith(AGENT) ? addedBy(option) : List.of();
            if (!added.isEmpty()) {
                classPath.addAll(added);
            } else if (!option.matches("-(agentlib:|Xrun)jdwp.*")) {
                line.add(option);
            }
        }
        line.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
        line.addAll(words.subList(1, words.size()));
        return line;
    }

    /** What an agent adds to the class path, if it is the launcher's, whose jar only this host has. */
    private static List<String> addedBy(String option) throws IOException {
        try (JarFile jar = new JarFile(option.substring(AGENT.length()).split("=", 2)[0])) {
            Attributes manifest = jar.getManifest().getMainAttributes();
            if (!manifest.getValue("Premain-Class").startsWith("io.tutti.internal.")) {
                return List.of();
            }
            return Stream.of(manifest.getValue(Attributes.Name.CLASS_PATH).split(" "))
                    .map(url -> Path.of(URI.create(url)).toString())
                    .toList();
        }
    }
}
