package io.tutti.internal.launcher.hosts;

import io.tutti.internal.launcher.LaunchException;
import io.tutti.internal.launcher.hosts.Binding.Level;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The value of {@code --map-by}.
 *
 * @param mapping how ranks are dealt to hosts
 * @param spread what a host's ranks are dealt to
 * @param perNode the slots of every host, if the value gives them
 */
public record MapBy(Mapping mapping, Level spread, @Nullable Integer perNode) {
    private static final Pattern PER_NODE = Pattern.compile("ppr:(\\d{1,9}):node");

    public static MapBy parse(String text) {
        // Tutti always allows more ranks than slots.
        String value = text.toLowerCase(Locale.ROOT).replaceFirst(":oversubscribe$", "");
        Matcher perNode = PER_NODE.matcher(value);
        if (perNode.matches()) {
            return new MapBy(Mapping.SLOT, Level.NONE, Integer.valueOf(perNode.group(1)));
        }
        return switch (value) {
            case "", "slot" -> new MapBy(Mapping.SLOT, Level.NONE, null);
            case "node" -> new MapBy(Mapping.NODE, Level.NONE, null);
            case "core" -> new MapBy(Mapping.SLOT, Level.CORE, null);
            case "socket" -> new MapBy(Mapping.SLOT, Level.SOCKET, null);
            case "numa" -> new MapBy(Mapping.SLOT, Level.NUMA, null);
            default ->
                throw new LaunchException(
                        "--map-by takes slot, node, core, socket, numa or ppr:N:node, not '" + text + "'");
        };
    }
}
