package mpi;

import io.tutti.Command;
import io.tutti.Port;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The static state of dynamic processes: ports, which package {@code mpi} knows only by name, and the parent. */
final class Dynamic {
    private static final Map<String, Port> PORTS = new ConcurrentHashMap<>();

    private static @Nullable Intercomm parent;

    private Dynamic() {}

    /** Always the same object, so that it turns null everywhere once it is freed. */
    static synchronized Intercomm parent() {
        Job.check();
        if (parent == null) {
            parent = new Intercomm(Job.mpi().parent().orElse(null));
        }
        return parent;
    }

    static String openPort() {
        Port port = Job.mpi().openPort();
        PORTS.put(port.name(), port);
        return port.name();
    }

    static Port port(@Nullable String name) {
        Port port =
                PORTS.get(Arguments.present(name, ErrorClass.PORT, "port name").strip());
        if (port == null) {
            // The name holds a secret, so it stays out of the message.
            throw new MpiException(ErrorClass.PORT, "this rank has no open port of that name");
        }
        return port;
    }

    static void closePort(String name) {
        Port port = port(name);
        PORTS.remove(port.name());
        port.close();
    }

    static String lookUp(String service) {
        return Job.mpi()
                .lookUp(service)
                .orElseThrow(() -> new MpiException(ErrorClass.NAME, "no port is published as '" + service + "'"));
    }

    /** Of the hints, only {@code wdir} and {@code host} have an effect. */
    static Command[] commands(
            String[] executables,
            String @Nullable [] @Nullable [] argv,
            int[] maxprocs,
            @Nullable Info @Nullable [] info) {
        int count = Arguments.present(executables, ErrorClass.ARG, "array of commands").length;
        int[] ranks = Arguments.first(count, maxprocs, "process counts");
        Command[] commands = new Command[count];
        for (int i = 0; i < count; i++) {
            List<String> words = new ArrayList<>(List.of(Arguments.present(executables[i], ErrorClass.ARG, "command")));
            String[] arguments = argv == null || i >= argv.length ? null : argv[i];
            if (arguments != null) {
                // Programs that were ported from C end the array with null.
                Stream.of(arguments).takeWhile(Objects::nonNull).forEach(words::add);
            }
            io.tutti.Info hints = Info.hintsOf(info == null || i >= info.length ? null : info[i]);
            commands[i] = Command.of(words.toArray(String[]::new))
                    .times(ranks[i])
                    .in(Path.of(hints.get("wdir").orElse("")))
                    .on(hints.get("host").orElse("").strip());
        }
        return commands;
    }
}
