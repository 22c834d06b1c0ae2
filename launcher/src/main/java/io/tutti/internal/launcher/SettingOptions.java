package io.tutti.internal.launcher;

import io.tutti.internal.collectives.selection.Rules;
import io.tutti.internal.launcher.job.RankCommand;
import io.tutti.internal.runtime.settings.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give any setting a value. */
final class SettingOptions {

    @Option(names = "--settings", paramLabel = "FILE", description = "A HOCON file of settings.")
    @Nullable
    String file;

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "Give a setting a value. 'tutti info settings' lists them.")
    Map<String, String> values = new HashMap<>();

    /** These options laid over an environment. It throws if any name or value is bad. */
    Settings over(Map<String, String> environment) {
        Map<String, String> chosen = new HashMap<>(values);
        if (file != null) {
            chosen.put(Settings.SETTINGS_FILE.name(), file);
        }
        Settings settings = new Settings(environment, Map.of(), chosen);
        Map<String, String> choices = settings.get(Settings.COLLECTIVES);
        if (!choices.isEmpty()) {
            // This checks their names and values. The rules file is left to the ranks, whose hosts alone may have it.
            Rules.load(Map.of(), choices);
        }
        return settings;
    }

    /** Refuses what one rank's own variables and JVM options would make it fail on. */
    static RankCommand checked(RankCommand task) {
        Map<String, String> properties = new HashMap<>();
        Stream.concat(task.jvmOptions().stream(), task.program().words().stream())
                .filter(word -> word.startsWith("-Dtutti."))
                .map(word -> word.substring(2).split("=", 2))
                .forEach(sides -> properties.put(sides[0], sides.length == 2 ? sides[1] : ""));
        Settings.check(task.environment(), properties);
        return task;
    }
}
