package io.tutti.internal.launcher;

import io.tutti.internal.collectives.selection.Catalog;
import picocli.CommandLine.Command;

/** {@code tutti info}. */
@Command(name = "info", description = "Describe this installation.", synopsisSubcommandLabel = "TOPIC")
final class InfoCommand {

    @Command(name = "algorithms", description = "List the compositions and algorithms of collectives, and their needs.")
    void algorithms() {
        Catalog.listing().forEach(System.out::println);
    }
}
