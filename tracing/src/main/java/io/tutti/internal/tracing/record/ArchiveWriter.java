package io.tutti.internal.tracing.record;

import io.tutti.internal.tracing.format.Anchor;
import io.tutti.internal.tracing.format.Declaration;
import io.tutti.internal.tracing.format.DefinitionFile;
import io.tutti.internal.tracing.format.EventFile;
import io.tutti.internal.tracing.format.EventScanner.Extent;
import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.format.Otf2.Mapping;
import io.tutti.internal.tracing.format.Payload;
import io.tutti.internal.tracing.record.Definition.Label;
import io.tutti.internal.tracing.record.Definition.Member;
import io.tutti.internal.tracing.record.Definition.Numbered;
import io.tutti.internal.tracing.record.Definition.Strand;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** Makes the definition files and the anchor of an archive, from the journals of its ranks. */
final class ArchiveWriter {
    /** The thread number of the empty location of a rank without events. No real thread's files will clash with it. */
    private static final int ABSENT_THREAD = 1 << 27;

    /** Takes a file, named from the directory of the archive. */
    interface Output {
        void write(String name, byte[] content) throws IOException;
    }

    private static final class Part {
        final List<String> threads = new ArrayList<>();
        final SortedMap<Integer, Extent> events = new TreeMap<>();
        final Map<Mapping, List<Numbered>> numbered = new EnumMap<>(Mapping.class);
        String host = "unknown";
    }

    private final Map<Integer, Part> parts = new HashMap<>();
    private final Map<Long, String> labels = new HashMap<>();

    /** All ranks define the world, and one copy of it is enough. */
    private final Map<Numbered, Numbered> shared = new HashMap<>();

    private int size;

    void read(Path journal) throws IOException {
        Part part = new Part();
        Journal.read(journal, definition -> {
            if (definition instanceof Member member) {
                parts.put(member.rank(), part);
                part.host = member.host();
                size = member.size();
            } else if (definition instanceof Strand strand) {
                part.threads.add(strand.name());
            } else if (definition instanceof Label label) {
                labels.put(label.key(), label.name());
            } else if (definition instanceof Numbered numbered) {
                part.numbered
                        .computeIfAbsent(numbered.mapping(), mapping -> new ArrayList<>())
                        .add(shared.computeIfAbsent(numbered, first -> first));
            }
        });
    }

    /** Returns false for a location that no journal knows, such as one that stood in for an absent rank. */
    boolean add(long location, Extent extent) {
        Part part = parts.get((int) location);
        int thread = (int) (location >>> Integer.SIZE);
        if (part == null || thread >= part.threads.size()) {
            return false;
        }
        part.events.put(thread, extent);
        return true;
    }

    int size() {
        return size;
    }

    void write(Output output) throws IOException {
        List<Extent> extents = parts.values().stream()
                .flatMap(part -> part.events.values().stream())
                .toList();
        GlobalDefinitions global = new GlobalDefinitions(
                extents.stream().mapToLong(Extent::firstTime).min().orElse(0),
                extents.stream().mapToLong(Extent::lastTime).max().orElse(0),
                labels);
        long[] firstLocations = new long[size];
        for (int rank = 0; rank < size; rank++) {
            Part part = parts.computeIfAbsent(rank, absent -> new Part());
            if (part.events.isEmpty()) {
                part.events.put(ABSENT_THREAD, new Extent(0, 0, 0));
                output.write(fileOf(rank, ABSENT_THREAD, ".evt"), new DefinitionFile().toBytes(EventFile.CHUNK_BYTES));
            }
            global.addRank(rank, part.host);
            for (Map.Entry<Integer, Extent> each : part.events.entrySet()) {
                int thread = each.getKey();
                String name = thread == ABSENT_THREAD ? "not recorded" : part.threads.get(thread);
                global.addLocation(
                        TraceDirectory.locationOf(rank, thread),
                        name,
                        each.getValue().events(),
                        rank);
            }
            firstLocations[rank] = TraceDirectory.locationOf(rank, part.events.firstKey());
        }
        global.addWorld(firstLocations);

        List<DefinitionFile> tables = new ArrayList<>();
        int chunkBytes = 0;
        for (int rank = 0; rank < size; rank++) {
            tables.add(tablesOf(partOf(rank), global));
            chunkBytes = Math.max(chunkBytes, tables.get(rank).chunkBytes());
        }
        chunkBytes = Math.max(chunkBytes, global.file.chunkBytes());
        int locations = 0;
        for (int rank = 0; rank < size; rank++) {
            byte[] content = tables.get(rank).toBytes(chunkBytes);
            for (int thread : partOf(rank).events.keySet()) {
                output.write(fileOf(rank, thread, ".def"), content);
                locations++;
            }
        }
        output.write(Otf2.NAME + ".def", global.file.toBytes(chunkBytes));
        output.write(Otf2.NAME + ".otf2", new Anchor(chunkBytes, locations, global.file.records()).toBytes());
    }

    private Part partOf(int rank) {
        return Objects.requireNonNull(parts.get(rank));
    }

    /** What the rank's own numbers stand for. Its threads share them. */
    private static DefinitionFile tablesOf(Part part, GlobalDefinitions global) {
        DefinitionFile file = new DefinitionFile();
        part.numbered.forEach((mapping, definitions) -> file.add(
                Declaration.MAPPING_TABLE,
                new Payload()
                        .u8(mapping.code)
                        .c64(definitions.size())
                        .u8(0) // dense
                        .c64(definitions.stream().mapToLong(global::idOf).toArray())));
        return file;
    }

    private static String fileOf(int rank, int thread, String suffix) {
        return Otf2.NAME + "/" + TraceDirectory.locationOf(rank, thread) + suffix;
    }
}
