package io.tutti.internal.tracing.read;

import io.tutti.internal.tracing.format.Declaration;
import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.format.Otf2.Mapping;
import java.io.IOException;
import org.agrona.collections.Int2IntHashMap;
import org.agrona.collections.Int2ObjectHashMap;

/** The tables that turn a location's own ids into those of the archive. */
final class Mappings {
    private static final int DENSE = 0;

    private final Int2ObjectHashMap<Int2IntHashMap> tables = new Int2ObjectHashMap<>();

    Mappings(Records in) throws IOException {
        for (int id = in.next(); id != Otf2.END_OF_FILE; id = in.next()) {
            in.beginPayload();
            if (id == Declaration.MAPPING_TABLE.id) {
                readTable(in);
            }
        }
    }

    int globalId(Mapping mapping, int localId) {
        Int2IntHashMap ids = tables.get(mapping.code);
        return ids == null ? localId : ids.getOrDefault(localId, localId);
    }

    private void readTable(Records in) throws ArchiveException {
        Int2IntHashMap ids = new Int2IntHashMap(Otf2.UNDEFINED);
        tables.put(in.u8(), ids);
        long count = in.c64();
        boolean isDense = in.u8() == DENSE;
        for (int i = 0; i < count; i++) {
            int local = isDense ? i : in.c32();
            int global = in.c32();
            if (global < 0) {
                throw in.damaged("an id is mapped to " + global);
            }
            ids.put(local, global);
        }
    }
}
