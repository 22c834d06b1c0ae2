package io.tutti.internal.runtime.settings;

import com.typesafe.config.Config;
import io.tutti.internal.transport.LinkKind;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The settings of one rank. A system property wins over an environment variable, and that over the default. */
public final class Settings {

    public static final Setting<LinkKind> TRANSPORT =
            new Setting<>("transport", "auto", "The link within a node: auto, ring, ipc or udp.", Settings::linkKind);

    public static final Setting<Duration> DEADLINE = new Setting<>(
            "deadline",
            "60s",
            "How long a rank may stay silent before it counts as lost: 1s or more.",
            Settings::deadline);

    public static final Setting<Long> BUFFERED_SEND_LIMIT = new Setting<>(
            "buffered-send-limit",
            "256MiB",
            "The most memory that buffered sends may hold, such as 64MiB.",
            Config::getBytes);

    public static final Setting<String> INTERFACE = new Setting<>(
            "interface",
            "",
            "The network interfaces that a job may use, such as ib0,eth1. Empty for any.",
            Config::getString);

    public static final Setting<List<Integer>> PORTS = new Setting<>(
            "ports",
            "0",
            "The ports on which a job listens, such as 50000-50100. With 0 the system picks them.",
            Settings::ports);

    public static final Setting<String> NAME_DIRECTORY = new Setting<>(
            "name-directory",
            "",
            "Where the names of ports are published. Empty for ~/.cache/tutti/names.",
            Config::getString);

    private final Map<String, String> environment;
    private final Map<String, String> properties;

    public Settings(Map<String, String> environment, Map<String, String> properties) {
        this.environment = Map.copyOf(environment);
        this.properties = Map.copyOf(properties);
    }

    public static Settings ofProcess() {
        return new Settings(
                System.getenv(),
                System.getProperties().stringPropertyNames().stream()
                        .filter(name -> name.startsWith("tutti."))
                        .collect(Collectors.toMap(name -> name, System::getProperty)));
    }

    public <T> T get(Setting<T> setting) {
        String property = properties.get(setting.property());
        return property != null
                ? setting.parse(property, setting.property())
                : setting.parse(environment.getOrDefault(setting.variable(), setting.fallback()), setting.variable());
    }

    public Map<String, String> environment() {
        return environment;
    }

    private static LinkKind linkKind(Config config, String path) {
        String name = config.getString(path).toUpperCase(Locale.ROOT);
        return name.equals("AUTO") ? LinkKind.RING : LinkKind.valueOf(name);
    }

    /** The first and the last. */
    private static List<Integer> ports(Config config, String path) {
        String[] ends = config.getString(path).split("\\s*[-:]\\s*", 2);
        int first = Integer.parseInt(ends[0]);
        int last = Integer.parseInt(ends[ends.length - 1]);
        if (last < first || last > 0xFFFF || (first == 0 && last != 0)) {
            throw new IllegalArgumentException("no range of ports");
        }
        return List.of(first, last);
    }

    private static Duration deadline(Config config, String path) {
        Duration deadline = config.getDuration(path);
        if (deadline.toSeconds() < 1) {
            throw new IllegalArgumentException("too short");
        }
        return deadline;
    }
}
