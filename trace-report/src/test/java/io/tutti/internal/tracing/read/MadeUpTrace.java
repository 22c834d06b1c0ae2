package io.tutti.internal.tracing.read;

import io.tutti.internal.tracing.format.Anchor;
import io.tutti.internal.tracing.format.Declaration;
import io.tutti.internal.tracing.format.DefinitionFile;
import io.tutti.internal.tracing.format.Event;
import io.tutti.internal.tracing.format.EventFile;
import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.format.Otf2.CollectiveOp;
import io.tutti.internal.tracing.format.Otf2.Mapping;
import io.tutti.internal.tracing.format.Otf2.Role;
import io.tutti.internal.tracing.format.Payload;
import io.tutti.internal.tracing.format.RankStatus;
import io.tutti.internal.tracing.format.RankStatus.Ending;
import io.tutti.internal.tracing.format.RankStatus.Need;
import io.tutti.internal.tracing.format.RankStatus.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Writes an archive whose events have the times that a test chooses. Communicator 0 is the world. */
public final class MadeUpTrace {
    public static final int WORLD = 0;
    private static final long EPOCH = 1_700_000_000_000_000_000L;

    private final Path directory;
    private final DefinitionFile definitions = new DefinitionFile();
    private final List<Strand> threads = new ArrayList<>();
    private final Map<String, Integer> regions = new HashMap<>();
    private int strings;
    private int groups;
    private int comms;
    private int windows;
    private long end;

    public MadeUpTrace(Path directory, int ranks) throws IOException {
        this.directory = directory;
        Files.createDirectories(directory.resolve(Otf2.NAME));
        define(Declaration.SYSTEM_TREE_NODE, new Payload().c32(0, string("node-a"), string("node"), -1));
        for (int rank = 0; rank < ranks; rank++) {
            define(
                    Declaration.LOCATION_GROUP,
                    new Payload().c32(rank, string("rank")).u8(1).c32(0, -1));
            thread(rank, "main");
        }
        comm("MPI_COMM_WORLD", LongStream.range(0, ranks).toArray());
    }

    /** The first thread of a rank. */
    public Strand rank(int rank) {
        return threads.get(rank);
    }

    public Strand thread(int rank, String name) {
        threads.add(new Strand(rank, name));
        return threads.get(threads.size() - 1);
    }

    public int comm(String name, long... members) {
        define(Declaration.COMM, new Payload().c32(comms, string(name), group(members), -1, 0));
        return comms++;
    }

    public int intercomm(long[] first, long[] second) {
        define(Declaration.INTER_COMM, new Payload().c32(comms, string("inter"), group(first), group(second), -1, 0));
        return comms++;
    }

    public int window(int comm) {
        define(Declaration.RMA_WIN, new Payload().c32(windows, string("window"), comm, 0));
        return windows++;
    }

    /** A need for any one of these ranks, in a collective or, with "", for a message. */
    public static Need need(String collective, int... ranks) {
        return new Need(collective, IntStream.of(ranks).collect(BitSet::new, BitSet::set, BitSet::or));
    }

    public Path write() throws IOException {
        define(Declaration.CLOCK_PROPERTIES, new Payload().c64(1_000_000_000, EPOCH, end, EPOCH));
        for (Strand thread : threads) {
            define(
                    Declaration.LOCATION,
                    new Payload()
                            .c64(thread.id)
                            .c32(string(thread.name))
                            .u8(1)
                            .c64(0)
                            .c32(thread.rank));
            thread.finish();
        }
        int chunkBytes = definitions.chunkBytes();
        Files.write(directory.resolve("traces.def"), definitions.toBytes(chunkBytes));
        Files.write(
                directory.resolve("traces.otf2"),
                new Anchor(chunkBytes, threads.size(), definitions.records()).toBytes());
        return directory;
    }

    private int region(String name, Role role) {
        return regions.computeIfAbsent(name, unused -> {
            int paradigm = role == Role.CODE ? Otf2.PARADIGM_USER : Otf2.PARADIGM_MPI;
            Payload named = new Payload().c32(regions.size(), string(name), -1);
            define(
                    Declaration.REGION,
                    named.u8(0).c32(-1, 0, 0, -1).u8(role.code, paradigm).c32(0));
            return regions.size();
        });
    }

    private int group(long[] members) {
        Payload listed = new Payload().c32(groups, -1).u8(4).c32(members.length).c64(members);
        define(
                Declaration.GROUP,
                listed.u8(Otf2.GROUP_OF_RANKS, Otf2.PARADIGM_MPI).c32(0));
        return groups++;
    }

    private int string(String text) {
        define(Declaration.STRING, new Payload().c32(strings).text(text));
        return strings++;
    }

    private void define(Declaration kind, Payload payload) {
        definitions.add(kind, payload);
    }

    /** A thread. It numbers regions in its own way, as a real rank does. */
    public final class Strand {
        private final int id = threads.size();
        private final int rank;
        private final String name;
        private final EventFile file = new EventFile(path(".evt"), problem -> {
            throw new UncheckedIOException(problem);
        });
        private final List<Integer> globalIds = new ArrayList<>();
        private final Deque<Integer> open = new ArrayDeque<>();
        private final List<Wait> waits = new ArrayList<>();

        private Strand(int rank, String name) {
            this.rank = rank;
            this.name = name;
        }

        public Strand at(long time, Event event, long... fields) {
            end = Math.max(end, time);
            file.write(EPOCH + time, event, fields);
            return this;
        }

        public Strand enter(long time, String region, Role role) {
            int global = region(region, role);
            if (!globalIds.contains(global)) {
                globalIds.add(global);
            }
            open.push(globalIds.indexOf(global));
            return at(time, Event.ENTER, open.getFirst());
        }

        public Strand leave(long time) {
            return at(time, Event.LEAVE, open.pop());
        }

        public Strand send(long start, long end, int peer, int comm, long bytes) {
            return enter(start, "MPI_Send", Role.POINT_TO_POINT)
                    .at(start, Event.MPI_SEND, peer, comm, 7, bytes)
                    .leave(end);
        }

        public Strand receive(long start, long end, int peer, int comm, long bytes) {
            return enter(start, "MPI_Recv", Role.POINT_TO_POINT)
                    .at(end, Event.MPI_RECV, peer, comm, 7, bytes)
                    .leave(end);
        }

        public Strand collective(long start, long end, CollectiveOp operation, int comm, int root) {
            return enter(start, operation.name(), Role.OTHER_COLLECTIVE)
                    .at(start, Event.MPI_COLLECTIVE_BEGIN)
                    .at(end, Event.MPI_COLLECTIVE_END, operation.code(), comm, root, 8, 8)
                    .leave(end);
        }

        public Strand seenWaiting(long since, long seen, Need... needs) {
            waits.add(new Wait(id, EPOCH + since, EPOCH + seen, List.of(needs)));
            return this;
        }

        /** Ends the rank, which leaves the regions that this thread is in. */
        public void ended(long time, Ending ending) throws IOException {
            while (!open.isEmpty()) {
                leave(time);
            }
            Files.write(
                    directory.resolve("traces/" + rank + RankStatus.SUFFIX),
                    new RankStatus(ending, EPOCH + time, waits).toBytes());
        }

        private void finish() throws IOException {
            file.close(EPOCH + end);
            DefinitionFile local = new DefinitionFile();
            if (Files.notExists(path(".evt"))) {
                Files.write(path(".evt"), local.toBytes(EventFile.CHUNK_BYTES));
            }
            Payload table =
                    new Payload().u8(Mapping.REGION.code).c64(globalIds.size()).u8(0);
            globalIds.forEach(table::c32);
            local.add(Declaration.MAPPING_TABLE, table);
            Files.write(path(".def"), local.toBytes(EventFile.CHUNK_BYTES));
        }

        private Path path(String suffix) {
            return directory.resolve("traces/" + id + suffix);
        }
    }
}
