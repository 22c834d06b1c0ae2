package io.tutti.internal.runtime.settings;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads the places where users write settings. Each gives checked values by the setting's name, or throws. */
final class Sources {
    private static final String BLOCK = "tutti";
    private static final int MAX_FILE_BYTES = 1 << 20;

    /** By these a launcher tells a rank who it is. They are no settings. */
    private static final Set<String> IDENTITY = Set.of(
            "TUTTI_JOB",
            "TUTTI_LAUNCHER",
            "TUTTI_LOCAL_RANK",
            "TUTTI_LOCAL_SIZE",
            "TUTTI_PARENT",
            "TUTTI_RANK",
            "TUTTI_RENDEZVOUS",
            "TUTTI_SECRET",
            "TUTTI_SIZE");

    private Sources() {}

    static Map<String, Value> code(Map<String, String> values) {
        Map<String, Value> read = new HashMap<>();
        values.forEach((name, text) -> read.put(name, Value.of(Settings.named(name), text, "the setting " + name)));
        return read;
    }

    static Map<String, Value> environment(Map<String, String> variables) {
        return prefixed(variables, Setting.VARIABLE_PREFIX, Setting::variable);
    }

    static Map<String, Value> properties(Map<String, String> properties) {
        return prefixed(properties, Setting.PROPERTY_PREFIX, Setting::property);
    }

    /** Others use the prefix too, as in TUTTI_HOME, so only a name that resembles a setting's counts as misspelt. */
    private static Map<String, Value> prefixed(
            Map<String, String> entries, String prefix, Function<Setting<?>, String> spelling) {
        Map<String, Value> read = new HashMap<>();
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            String key = entry.getKey();
            if (!key.startsWith(prefix) || IDENTITY.contains(key)) {
                continue;
            }
            Setting<?> nearest = nearest(key.substring(prefix.length()));
            if (spelling.apply(nearest).equals(key)) {
                read.put(nearest.name(), Value.of(nearest, entry.getValue(), key));
            } else if (Spelling.resembles(key.substring(prefix.length()), nearest.name())
                    && !isOfKubernetes(key, entry.getValue())) {
                throw unknown(key, spelling.apply(nearest));
            }
        }
        return read;
    }

    /** A service named tutti gives every pod of its namespace a TUTTI_PORT, among others. */
    private static boolean isOfKubernetes(String key, String value) {
        return key.matches(".*_(SERVICE_(HOST|PORT)|PORT_\\d+_).*") || value.matches("(tcp|udp)://.*");
    }

    /** The settings are at the file's top, or in a {@code tutti} block beside whatever else the file holds. */
    static Map<String, Value> file(String path) {
        try {
            Config config = parse(new File(path));
            if (!config.root().containsKey(BLOCK)) {
                return read(config.resolve().root());
            }
            for (String name : config.root().keySet()) {
                if (nearest(name).name().equals(name)) {
                    throw new MpiException(ErrorClass.ARG, path + ": " + name + " is outside the tutti block");
                }
            }
            return block(config);
        } catch (ConfigException e) {
            throw unreadable(e);
        } catch (IOException e) {
            throw new MpiException(ErrorClass.ARG, "cannot read the settings file " + path + ": " + e, e);
        } catch (StackOverflowError e) {
            throw new MpiException(ErrorClass.ARG, "the settings file " + path + " is nested too deeply");
        }
    }

    private static Config parse(File file) throws IOException {
        if (!file.isFile() || file.length() > MAX_FILE_BYTES) {
            String problem =
                    file.isFile() ? "is larger than 1 MiB" : file.exists() ? "is no regular file" : "does not exist";
            throw new MpiException(ErrorClass.ARG, "the settings file " + file + " " + problem);
        }
        ConfigParseOptions options =
                ConfigParseOptions.defaults().setSyntax(ConfigSyntax.CONF).setAllowMissing(false);
        byte[] bytes = Files.readAllBytes(file.toPath());
        // PowerShell writes UTF-16, with a byte order mark that starts with one of these.
        boolean isWide = bytes.length > 0 && (bytes[0] == (byte) 0xFF || bytes[0] == (byte) 0xFE);
        String text = new String(bytes, isWide ? UTF_16 : UTF_8);
        // To HOCON a lone CR ends no line, so a comment would swallow the rest. Only parseFile finds includes nearby.
        return isWide || (text.contains("\r") && !text.contains("\n"))
                ? ConfigFactory.parseString(
                        text.replaceAll("\r\n?", "\n"), options.setOriginDescription(file.getPath()))
                : ConfigFactory.parseFile(file, options);
    }

    /** The class path's {@code application.conf}, or what {@code config.file} names in its place. */
    static Config application() {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        try {
            return ConfigFactory.defaultApplication(loader != null ? loader : Sources.class.getClassLoader());
        } catch (ConfigException e) {
            throw unreadable(e);
        }
    }

    /** Only the block is resolved, since the rest may refer to what only the host knows. */
    static Map<String, Value> block(Config host) {
        if (!host.root().containsKey(BLOCK)) {
            return Map.of();
        }
        try {
            return read(host.withOnlyPath(BLOCK).resolveWith(host).getObject(BLOCK));
        } catch (ConfigException e) {
            throw unreadable(e);
        }
    }

    private static Map<String, Value> read(ConfigObject settings) {
        Map<String, Value> read = new HashMap<>();
        new TreeMap<>(settings).forEach((name, value) -> {
            String place = value.origin().description();
            // A loaded configuration holds the system properties, which are a source of their own.
            if (value.valueType() != ConfigValueType.NULL && !place.equals("system properties")) {
                Setting<?> setting = nearest(name);
                if (!setting.name().equals(name)) {
                    throw unknown(place + ": '" + name + "'", "'" + setting.name() + "'");
                }
                String text = text(value);
                if (text.contains("\uFFFD")) {
                    throw new MpiException(ErrorClass.ARG, place + ": the value of " + name + " is not UTF-8");
                }
                read.put(name, Value.of(setting, text, place + ": " + name));
            }
        });
        return read;
    }

    /** A list or an object, as one would write it in a variable. */
    private static String text(ConfigValue value) {
        if (value instanceof ConfigList list) {
            return list.stream().map(Sources::text).collect(Collectors.joining(","));
        }
        if (value instanceof ConfigObject object) {
            return object.toConfig().entrySet().stream()
                    .map(entry -> entry.getKey().replace("\"", "") + "=" + text(entry.getValue()))
                    .sorted()
                    .collect(Collectors.joining("; "));
        }
        return value.valueType() == ConfigValueType.NULL
                ? ""
                : value.atKey(BLOCK).getString(BLOCK);
    }

    static Setting<?> nearest(String written) {
        for (Setting<?> setting : Settings.ALL) {
            if (setting.name().equals(written) || setting.variable().equals(Setting.VARIABLE_PREFIX + written)) {
                return setting;
            }
        }
        return nearest(Spelling.nearest(
                written, Settings.ALL.stream().map(Setting::name).toList()));
    }

    static MpiException unknown(String written, String nearest) {
        return new MpiException(ErrorClass.ARG, written + " is not a setting; the nearest is " + nearest);
    }

    private static MpiException unreadable(ConfigException e) {
        return new MpiException(ErrorClass.ARG, "cannot read the settings: " + e.getMessage(), e);
    }
}
