package io.tutti.internal.launcher;

import io.tutti.Mpi;
import io.tutti.internal.collectives.selection.Catalog;
import io.tutti.internal.runtime.settings.EnumNames;
import io.tutti.internal.runtime.settings.Setting;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.runtime.settings.Value;
import io.tutti.internal.transport.UdpOffload;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code tutti info}. */
@Command(
        name = "info",
        description = "Describe this installation, its algorithms or its settings.",
        synopsisSubcommandLabel = "[TOPIC]")
final class InfoCommand implements Runnable {
    /** Without a topic. */
    @Override
    public void run() {
        System.out.println(Mpi.libraryVersion());
        System.out.println("Java " + Runtime.version() + " in " + System.getProperty("java.home"));
        System.out.println("UDP offloads: "
                + UdpOffload.obstacle()
                        .map(why -> "off, so long messages between hosts are slower: " + why)
                        .orElse("on"));
        System.out.println("More: tutti info algorithms, tutti info settings");
    }

    @Command(name = "algorithms", description = "List the compositions and algorithms of collectives, and their needs.")
    void algorithms() {
        Catalog.listing().forEach(System.out::println);
    }

    @Command(name = "settings", description = "List the settings, with the values that a job started here would get.")
    void settings(
            @Mixin SettingOptions options,
            @Parameters(paramLabel = "NAME", description = "Only these settings.") @Nullable List<String> names) {
        Settings settings = options.over(System.getenv());
        List<Setting<?>> chosen = names == null
                ? Settings.ALL
                : names.stream().<Setting<?>>map(Settings::named).toList();
        for (Setting<?> setting : chosen) {
            Value value = settings.value(setting);
            System.out.printf(
                    """
                    %s = "%s"  (%s)
                        %s
                        Takes %s; default "%s"; variable %s
                        Category %s; scope %s; verbosity %s

                    """,
                    setting.name(),
                    value.text(),
                    value.origin(),
                    setting.description(),
                    setting.type().expected(),
                    setting.fallback(),
                    setting.variable(),
                    EnumNames.of(setting.category()),
                    EnumNames.of(setting.scope()),
                    EnumNames.of(setting.verbosity()));
        }
    }
}
