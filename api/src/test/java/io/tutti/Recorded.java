package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.tracing.format.Event;
import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.read.Archive;
import io.tutti.internal.tracing.read.Definitions;
import io.tutti.internal.tracing.read.Events;
import io.tutti.internal.tracing.read.Field;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An archive as text, in which each call is a line: {@code MPI_Send [SEND peer=1 tag=7 bytes=300]}. */
final class Recorded {
    final Definitions definitions;

    /** For each location, the lines of each outermost region of the program. Other calls are under "". */
    private final Map<Long, Map<String, List<String>>> lines = new HashMap<>();

    /** It also checks that regions nest, and that each location has the events that it says it has. */
    Recorded(Path directory) throws IOException {
        Archive archive = Archive.open(directory);
        definitions = archive.definitions();
        for (Definitions.Location location : definitions.locations()) {
            lines.put(location.id(), read(archive.events(location), location.eventCount()));
        }
    }

    private Map<String, List<String>> read(Events events, long count) throws IOException {
        Map<String, List<String>> parts = new HashMap<>();
        Deque<Definitions.Region> open = new ArrayDeque<>();
        List<String> within = new ArrayList<>();
        long seen = 0;
        for (; events.next(); seen++) {
            String part = open.isEmpty() || isCall(open.getLast())
                    ? ""
                    : open.getLast().name();
            List<String> output = parts.computeIfAbsent(part, name -> new ArrayList<>());
            if (events.kind() == Event.ENTER) {
                open.push(definitions.regions().get(events.getInt(Field.REGION)));
            } else if (events.kind() == Event.LEAVE) {
                Definitions.Region left = open.pop();
                assertThat(definitions.regions().get(events.getInt(Field.REGION)))
                        .isEqualTo(left);
                if (isCall(left) || !open.isEmpty()) {
                    output.add(left.name() + (within.isEmpty() ? "" : " " + within));
                }
                within.clear();
            } else {
                // Numbers that depend on the order of ranks and threads are left out, and so is what says "none".
                String text = events.toString()
                        .replaceAll(" (comm|window|group|handle|file|metric|request|lock|count)=\\d+", "")
                        .replaceAll(" root=-1| (sent|received)=0", "")
                        .replaceFirst("^(MPI|RMA|IO)_", "")
                        .replace("COLLECTIVE_", "")
                        .replace("operation=", "op=");
                (!open.isEmpty() && isCall(open.peek()) ? within : output).add(text);
            }
        }
        assertThat(open).isEmpty();
        assertThat(seen).isEqualTo(count);
        return parts;
    }

    private static boolean isCall(Definitions.Region region) {
        return region.paradigm() == Otf2.PARADIGM_MPI;
    }

    /** What a rank's first thread did within a region. */
    List<String> of(long rank, String part) {
        return lines.get(rank).get(part);
    }
}
