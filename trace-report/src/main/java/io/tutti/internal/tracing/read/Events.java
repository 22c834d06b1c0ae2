package io.tutti.internal.tracing.read;

import io.tutti.internal.tracing.format.Encoding;
import io.tutti.internal.tracing.format.Event;
import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.read.Definitions.Clock;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A cursor over the events of one location, with the ids and times of the whole archive. */
public final class Events {
    private static final Map<Event, Layout> LAYOUTS = Stream.of(Event.values())
            .collect(
                    Collectors.toUnmodifiableMap(event -> event, event -> new Layout(Field.of(event), event.fields())));

    private final Records in;
    private final Mappings mappings;
    private final Definitions definitions;
    private final long[] values = new long[Event.MAX_FIELDS];
    private Event kind = Event.MPI_COLLECTIVE_BEGIN;
    private List<Field> fields = List.of();
    private long time;

    private record Layout(List<Field> names, List<Encoding> encodings) {}

    Events(Records in, Mappings mappings, Definitions definitions) {
        this.in = in;
        this.mappings = mappings;
        this.definitions = definitions;
    }

    /**
     * Moves to the next event, or returns false at the end.
     *
     * @throws ArchiveException if the rest of the file cannot be read
     */
    public boolean next() throws IOException {
        int id = in.next();
        for (; id == Otf2.TIMESTAMP; id = in.next()) {
            advance(in.u64());
        }
        if (id == Otf2.END_OF_FILE) {
            in.expectEnd();
            return false;
        }
        Event next = Event.withId(id);
        if (next == null) {
            throw in.damaged("Tutti writes no event of type " + id);
        }
        if (!next.isBare) {
            in.beginPayload();
        }
        Layout layout = Objects.requireNonNull(LAYOUTS.get(next));
        kind = next;
        fields = layout.names;
        for (int i = 0; i < fields.size(); i++) {
            values[i] = global(fields.get(i), in.read(layout.encodings.get(i)));
        }
        return true;
    }

    public Event kind() {
        return kind;
    }

    /** Nanoseconds since the start of the trace. */
    public long time() {
        return time;
    }

    public boolean has(Field field) {
        return fields.contains(field);
    }

    /** A field of this event. The ids of regions, communicators and windows are known to be defined. */
    public long get(Field field) {
        int place = fields.indexOf(field);
        if (place < 0) {
            throw new IllegalArgumentException(kind + " has no " + field);
        }
        return values[place];
    }

    public int getInt(Field field) {
        return (int) get(field);
    }

    /** Such as {@code MPI_SEND peer=1 comm=0 tag=7 bytes=300}. */
    @Override
    public String toString() {
        return fields.stream()
                .map(field -> " " + nameOf(field) + "=" + get(field))
                .collect(Collectors.joining("", kind.name(), ""));
    }

    private void advance(long ticks) throws ArchiveException {
        Clock clock = definitions.clock();
        long nanos = clock.nanosAt(ticks);
        if (nanos < time || ticks - clock.start() > clock.length()) {
            throw in.damaged("the time " + ticks + " is out of order, or outside the run");
        }
        time = nanos;
    }

    private long global(Field field, long value) throws ArchiveException {
        if (field.mapping == null) {
            return value;
        }
        int id = mappings.globalId(field.mapping, (int) value);
        List<?> defined =
                switch (field) {
                    case REGION -> definitions.regions();
                    case COMM -> definitions.comms();
                    case WINDOW -> definitions.windows();
                    default -> null;
                };
        if (defined != null && (id < 0 || id >= defined.size())) {
            throw in.damaged(nameOf(field) + " " + id + " is not defined");
        }
        return id;
    }

    private static String nameOf(Field field) {
        return field.name().toLowerCase(Locale.ROOT);
    }
}
