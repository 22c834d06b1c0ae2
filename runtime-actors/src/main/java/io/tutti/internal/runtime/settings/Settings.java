package io.tutti.internal.runtime.settings;

import static io.tutti.internal.runtime.settings.Setting.Scope.LOCAL;
import static io.tutti.internal.runtime.settings.Setting.Scope.READ_ONLY;
import static io.tutti.internal.runtime.settings.Verbosity.TUNER_BASIC;
import static io.tutti.internal.runtime.settings.Verbosity.USER_BASIC;
import static io.tutti.internal.runtime.settings.Verbosity.USER_DETAIL;

import com.typesafe.config.Config;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.control.net.Network;
import io.tutti.internal.transport.LinkKind;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * All that users can set, and the values of one rank. The first of these that has a value wins: code, a system
 * property, an environment variable, the settings file, the {@code tutti} block of the host's configuration, the
 * default. A bad name or value in any of them is refused when the instance is made.
 */
public final class Settings {

    /** What to do about a deadlock. */
    public enum Deadlock {
        WARN,
        ABORT,
        OFF
    }

    /** When to register MBeans. */
    public enum Jmx {
        AUTO,
        ON,
        OFF
    }

    public static final Setting<String> SETTINGS_FILE = new Setting<>(
            "settings-file", Type.TEXT, "", Category.JOB, READ_ONLY, USER_BASIC, "A HOCON file of settings.");

    public static final Setting<Duration> JOIN_DEADLINE = new Setting<>(
            "join-deadline",
            Type.duration("1s"),
            "${deadline}",
            Category.JOB,
            READ_ONLY,
            USER_BASIC,
            "How long the start of a job or group waits for a late host or rank.");

    public static final Setting<String> REMOTE_SHELL = new Setting<>(
            "remote-shell",
            Type.TEXT,
            "ssh -T -o BatchMode=yes",
            Category.JOB,
            READ_ONLY,
            USER_DETAIL,
            "What the launcher runs a command on another host with.");

    public static final Setting<String> SHARED_MEMORY_DIRECTORY = new Setting<>(
            "shared-memory-directory",
            Type.TEXT,
            "",
            Category.JOB,
            READ_ONLY,
            USER_DETAIL,
            "Where jobs keep their shared memory. Empty for /dev/shm, else the temporary directory.");

    public static final Setting<String> NAME_DIRECTORY = new Setting<>(
            "name-directory",
            Type.TEXT,
            "",
            Category.JOB,
            LOCAL,
            USER_DETAIL,
            "Where the names of ports are published. Empty for ~/.cache/tutti/names.");

    public static final Setting<LinkKind> TRANSPORT = new Setting<>(
            "transport",
            Type.enumeration(
                    name -> name.equals("AUTO") ? LinkKind.RING : LinkKind.valueOf(name), "auto", "ring", "ipc", "udp"),
            "auto",
            Category.TRANSPORT,
            READ_ONLY,
            TUNER_BASIC,
            "The link within a node. With auto it is ring.");

    public static final Setting<String> INTERFACE = new Setting<>(
            "interface",
            Type.TEXT,
            "",
            Category.TRANSPORT,
            READ_ONLY,
            USER_BASIC,
            "The network interfaces that a job may use, such as ib0,eth1 or 10.1.0.0/16. Empty for any.");

    public static final Setting<List<Integer>> PORTS = new Setting<>(
            "ports",
            Type.PORTS,
            "0",
            Category.TRANSPORT,
            READ_ONLY,
            USER_DETAIL,
            "The ports on which a job listens, such as 50000-50100. With 0 the system picks them.");

    public static final Setting<Boolean> ENCRYPTION = new Setting<>(
            "encryption",
            Type.BOOLEAN,
            "off",
            Category.TRANSPORT,
            READ_ONLY,
            USER_BASIC,
            "Whether all that a job sends over the network is encrypted and authenticated.");

    public static final Setting<Long> BUFFERED_SEND_LIMIT = new Setting<>(
            "buffered-send-limit",
            Type.BYTES,
            "256MiB",
            Category.MESSAGING,
            LOCAL,
            USER_DETAIL,
            "The most memory that a rank's buffered sends may hold.");

    public static final Setting<String> RULES = new Setting<>(
            "rules",
            Type.TEXT,
            "",
            Category.COLLECTIVES,
            READ_ONLY,
            TUNER_BASIC,
            "A file of rules that choose collective algorithms, Tutti's or MPICH's.");

    public static final Setting<Map<String, String>> COLLECTIVES = new Setting<>(
            "collectives",
            Type.ENTRIES,
            "",
            Category.COLLECTIVES,
            READ_ONLY,
            TUNER_BASIC,
            "Forced choices, such as 'bcast.algorithm=binomial; allreduce.composition=flat; fallback=error'.");

    public static final Setting<Boolean> CHECK_COLLECTIVES = new Setting<>(
            "check-collectives",
            Type.BOOLEAN,
            "false",
            Category.COLLECTIVES,
            READ_ONLY,
            USER_BASIC,
            "Whether ranks compare their arguments before each collective.");

    public static final Setting<Duration> DEADLINE = new Setting<>(
            "deadline",
            Type.duration("1s"),
            "60s",
            Category.FAULTS,
            READ_ONLY,
            USER_BASIC,
            "How long a rank may stay silent before it counts as lost.");

    public static final Setting<Deadlock> DEADLOCK = new Setting<>(
            "deadlock",
            Type.enumeration(Deadlock::valueOf, "warn", "abort", "off"),
            "warn",
            Category.FAULTS,
            READ_ONLY,
            USER_BASIC,
            "What happens when ranks wait for each other and nothing is in flight.");

    public static final Setting<Duration> DEADLOCK_AFTER = new Setting<>(
            "deadlock-after",
            Type.duration("10ms"),
            "10s",
            Category.FAULTS,
            READ_ONLY,
            USER_DETAIL,
            "How long ranks are blocked before they are checked for a deadlock.");

    public static final Setting<String> TRACE = new Setting<>(
            "trace",
            Type.TEXT,
            "",
            Category.TOOLS,
            READ_ONLY,
            USER_BASIC,
            "The directory that gets an OTF2 trace of the job. Empty for no trace.");

    public static final Setting<Jmx> JMX = new Setting<>(
            "jmx",
            Type.enumeration(Jmx::valueOf, "auto", "on", "off"),
            "auto",
            Category.TOOLS,
            READ_ONLY,
            USER_DETAIL,
            "When a rank shows its variables through JMX: once a tool attaches, from its start, or never.");

    /** In the order in which they are listed for users. */
    public static final List<Setting<?>> ALL = List.of(
            SETTINGS_FILE,
            JOIN_DEADLINE,
            REMOTE_SHELL,
            SHARED_MEMORY_DIRECTORY,
            NAME_DIRECTORY,
            TRANSPORT,
            INTERFACE,
            PORTS,
            ENCRYPTION,
            BUFFERED_SEND_LIMIT,
            RULES,
            COLLECTIVES,
            CHECK_COLLECTIVES,
            DEADLINE,
            DEADLOCK,
            DEADLOCK_AFTER,
            TRACE,
            JMX);

    private static final String DEFAULT = "default";

    /** The values that yield to the settings file, and those that win over it. Either may name the file. */
    private record Layers(Map<String, Value> below, Map<String, Value> above) {}

    private final Map<String, String> environment;
    private final Layers layers;

    /** By name. Defaults are added as they are first read. */
    private final Map<String, Value> values;

    public Settings(Map<String, String> environment, Map<String, String> properties) {
        this(environment, properties, Map.of());
    }

    public Settings(Map<String, String> environment, Map<String, String> properties, Map<String, String> fromCode) {
        this(
                Map.copyOf(environment),
                new Layers(Map.of(), merged(check(environment, properties), Sources.code(fromCode))));
    }

    private Settings(Map<String, String> environment, Layers layers) {
        this.environment = environment;
        this.layers = layers;
        Value file = merged(layers.below, layers.above).get(SETTINGS_FILE.name());
        Map<String, Value> ofFile = file == null || file.text().isEmpty() ? Map.of() : Sources.file(file.text());
        Value nested = ofFile.get(SETTINGS_FILE.name());
        if (nested != null) {
            throw new MpiException(ErrorClass.ARG, nested.origin() + " cannot be set in a settings file; use include");
        }
        values = new ConcurrentHashMap<>(merged(merged(layers.below, ofFile), layers.above));
    }

    /** Those of this JVM's environment, system properties and {@code application.conf}. */
    public static Settings ofProcess() {
        Map<String, String> properties = new HashMap<>();
        for (String name : System.getProperties().stringPropertyNames()) {
            properties.put(name, System.getProperty(name, ""));
        }
        return of(System.getenv(), properties, Sources.application());
    }

    static Settings of(Map<String, String> environment, Map<String, String> properties, Config host) {
        return new Settings(environment, new Layers(Sources.block(host), check(environment, properties)));
    }

    /** Checks variables and system properties, without opening a file that they name. Returns their values. */
    public static Map<String, Value> check(Map<String, String> environment, Map<String, String> properties) {
        return merged(Sources.environment(environment), Sources.properties(properties));
    }

    /** The part of this machine's network that the job may use. */
    public Network network() {
        List<Integer> ports = get(PORTS);
        return new Network(get(INTERFACE), ports.get(0), ports.get(1), get(ENCRYPTION));
    }

    /** A copy with values from code, by the settings' names. Writing to the copy leaves this as it is. */
    public Settings with(Map<String, String> fromCode) {
        return new Settings(environment, new Layers(layers.below, merged(layers.above, Sources.code(fromCode))));
    }

    /** The setting of that name. It throws with the nearest match if there is none. */
    public static Setting<?> named(String name) {
        Setting<?> nearest = Sources.nearest(name);
        if (!nearest.name().equals(name)) {
            throw Sources.unknown("'" + name + "'", "'" + nearest.name() + "'");
        }
        return nearest;
    }

    /** A hash look-up: cheap enough for each call, though not for each message. */
    @SuppressWarnings("unchecked") // the setting's own parser has made it
    public <T> T get(Setting<T> setting) {
        return (T) value(setting).parsed();
    }

    public Value value(Setting<?> setting) {
        Value value = values.get(setting.name());
        if (value != null) {
            return value;
        }
        String fallback = setting.fallback();
        String text = fallback.startsWith("${")
                ? value(named(fallback.substring(2, fallback.length() - 1))).text()
                : fallback;
        return values.computeIfAbsent(setting.name(), name -> Value.of(setting, text, DEFAULT));
    }

    /** Changes a value for a running rank, if the setting's scope allows it. */
    public void write(Setting<?> setting, String text) {
        if (setting.scope() == READ_ONLY) {
            throw new MpiException(ErrorClass.ARG, setting.name() + " can be set only before the rank starts");
        }
        values.put(setting.name(), Value.of(setting, text, setting.name()));
    }

    /** The variables that give another process these values, even on a host that lacks the settings file. */
    public Map<String, String> asVariables() {
        Map<String, String> variables = new HashMap<>();
        values.forEach((name, value) -> {
            if (!value.origin().equals(DEFAULT)) {
                variables.put(named(name).variable(), name.equals(SETTINGS_FILE.name()) ? "" : value.text());
            }
        });
        return variables;
    }

    /** The whole environment, for what is no setting: a rank's identity, and the variables of other programs. */
    public Map<String, String> environment() {
        return environment;
    }

    private static Map<String, Value> merged(Map<String, Value> weaker, Map<String, Value> stronger) {
        Map<String, Value> merged = new HashMap<>(weaker);
        merged.putAll(stronger);
        return merged;
    }
}
