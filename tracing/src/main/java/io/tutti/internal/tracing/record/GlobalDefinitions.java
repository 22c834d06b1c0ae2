package io.tutti.internal.tracing.record;

import static io.tutti.internal.tracing.format.Otf2.UNDEFINED;

import io.tutti.internal.tracing.format.Declaration;
import io.tutti.internal.tracing.format.DefinitionFile;
import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.format.Otf2.Mapping;
import io.tutti.internal.tracing.format.Otf2.Role;
import io.tutti.internal.tracing.format.Payload;
import io.tutti.internal.tracing.record.Definition.Comm;
import io.tutti.internal.tracing.record.Definition.IoFile;
import io.tutti.internal.tracing.record.Definition.IoHandle;
import io.tutti.internal.tracing.record.Definition.Metric;
import io.tutti.internal.tracing.record.Definition.Numbered;
import io.tutti.internal.tracing.record.Definition.Ranks;
import io.tutti.internal.tracing.record.Definition.Routine;
import io.tutti.internal.tracing.record.Definition.Win;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/** The global definition file. Everything is numbered and written when it is first needed, so before its users. */
final class GlobalDefinitions {
    private static final long TICKS_PER_SECOND = 1_000_000_000;
    private static final int MACHINE = 0;
    private static final int MPI_IO = 0;
    private static final int PARALLEL = 1;
    private static final int PROCESS = 1;
    private static final int CPU_THREAD = 1;
    private static final int HAS_CREATE_AND_DESTROY = 1;
    private static final int NO_FLAGS = 0;
    private static final int LEGACY_GROUP_OF_LOCATIONS = 6;
    private static final int LEGACY_GROUP_OF_RANKS = 4;
    private static final int USER_METRIC = 3;
    private static final int ABSOLUTE_POINT = 17;
    private static final int DECIMAL = 1;
    private static final int AT_ANY_TIME = 2;
    private static final int RECORDED_BY_CPU = 2;

    final DefinitionFile file = new DefinitionFile();

    private final Map<Long, String> labels;
    private final Map<String, Integer> strings = new HashMap<>();
    private final Map<String, Integer> hosts = new HashMap<>();
    private final Map<Numbered, Integer> ids = new HashMap<>();
    private final Map<Mapping, Integer> counts = new EnumMap<>(Mapping.class);

    /** Times are nanoseconds since 1970. */
    GlobalDefinitions(long firstTime, long lastTime, Map<Long, String> labels) {
        this.labels = labels;
        file.add(
                Declaration.CLOCK_PROPERTIES,
                new Payload().c64(TICKS_PER_SECOND, firstTime, lastTime - firstTime, firstTime));
        file.add(Declaration.SYSTEM_TREE_NODE, new Payload().c32(MACHINE, string("job"), string("machine"), UNDEFINED));
        file.add(
                Declaration.IO_PARADIGM,
                new Payload()
                        .u8(MPI_IO)
                        .c32(string("MPI-IO"), string("MPI I/O"))
                        .u8(PARALLEL)
                        .c32(NO_FLAGS)
                        .u8(0));
    }

    void addRank(int rank, String host) {
        int node = hosts.getOrDefault(host, hosts.size() + 1);
        if (hosts.putIfAbsent(host, node) == null) {
            file.add(Declaration.SYSTEM_TREE_NODE, new Payload().c32(node, string(host), string("node"), MACHINE));
        }
        file.add(
                Declaration.LOCATION_GROUP,
                new Payload().c32(rank, string("MPI Rank " + rank)).u8(PROCESS).c32(node, UNDEFINED));
    }

    void addLocation(long id, String name, long events, int rank) {
        file.add(
                Declaration.LOCATION,
                new Payload()
                        .c64(id)
                        .c32(string(name))
                        .u8(CPU_THREAD)
                        .c64(events)
                        .c32(rank));
    }

    /** Says which location stands for each rank. It comes before all other groups. */
    void addWorld(long[] locations) {
        addGroup(next(Mapping.GROUP), LEGACY_GROUP_OF_LOCATIONS, Otf2.GROUP_OF_LOCATIONS, locations);
    }

    int idOf(Numbered definition) {
        Integer id = ids.get(definition);
        if (id == null) {
            id = next(definition.mapping());
            ids.put(definition, id);
            add(id, definition);
        }
        return id;
    }

    private int next(Mapping mapping) {
        return counts.merge(mapping, 1, Integer::sum) - 1;
    }

    private void add(int id, Numbered definition) {
        Payload payload = new Payload().c32(id);
        if (definition instanceof Routine routine) {
            int name = string(routine.name());
            int paradigm = routine.role() == Role.CODE ? Otf2.PARADIGM_USER : Otf2.PARADIGM_MPI;
            // No description, legacy type, source file or lines.
            payload.c32(name, string("")).u8(0).c32(UNDEFINED, 0, 0, name);
            file.add(
                    Declaration.REGION,
                    payload.u8(routine.role().code, paradigm).c32(NO_FLAGS));
        } else if (definition instanceof Ranks ranks) {
            long[] members =
                    ranks.members().stream().mapToLong(Integer::longValue).toArray();
            addGroup(id, LEGACY_GROUP_OF_RANKS, Otf2.GROUP_OF_RANKS, members);
        } else if (definition instanceof Metric metric) {
            payload.c32(string(metric.name()), string("")).u8(USER_METRIC, ABSOLUTE_POINT, metric.type(), DECIMAL);
            file.add(Declaration.METRIC_MEMBER, payload.c64(0).c32(string(metric.unit())));
            file.add(
                    Declaration.METRIC_CLASS,
                    new Payload().c32(id).u8(1).c32(id).u8(AT_ANY_TIME, RECORDED_BY_CPU));
        } else if (definition instanceof Comm comm) {
            boolean isInter = !comm.second().members().isEmpty();
            payload.c32(label(comm.key(), "communicator " + id), idOf(comm.first()));
            if (isInter) {
                payload.c32(idOf(comm.second()));
            }
            payload.c32(UNDEFINED, comm.isPredefined() ? NO_FLAGS : HAS_CREATE_AND_DESTROY);
            file.add(isInter ? Declaration.INTER_COMM : Declaration.COMM, payload);
        } else if (definition instanceof Win win) {
            payload.c32(label(win.key(), "window " + id), idOf(win.comm()), HAS_CREATE_AND_DESTROY);
            file.add(Declaration.RMA_WIN, payload);
        } else if (definition instanceof IoFile regular) {
            file.add(Declaration.IO_REGULAR_FILE, payload.c32(string(regular.path()), MACHINE));
        } else if (definition instanceof IoHandle handle) {
            payload.c32(string(handle.file().path()), idOf(handle.file())).u8(MPI_IO);
            file.add(Declaration.IO_HANDLE, payload.c32(NO_FLAGS, idOf(handle.comm()), UNDEFINED));
        }
    }

    private void addGroup(int id, int legacyType, int type, long[] members) {
        Payload payload = new Payload()
                .c32(id, string(""))
                .u8(legacyType)
                .c32(members.length)
                .c64(members);
        file.add(Declaration.GROUP, payload.u8(type, Otf2.PARADIGM_MPI).c32(NO_FLAGS));
    }

    private int label(long key, String fallback) {
        return string(labels.getOrDefault(key, fallback));
    }

    private int string(String text) {
        int id = strings.getOrDefault(text, strings.size());
        if (strings.putIfAbsent(text, id) == null) {
            file.add(Declaration.STRING, new Payload().c32(id).text(text));
        }
        return id;
    }
}
