package io.tutti.internal.tracing.read;

import io.tutti.internal.tracing.format.Declaration;
import io.tutti.internal.tracing.format.Otf2;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The global definitions that say where an event happened and whom it concerns. Lists are indexed by id. */
public final class Definitions {
    private final List<String> strings = new ArrayList<>();
    private final List<String> nodes = new ArrayList<>();
    private final List<String> hostOfRank = new ArrayList<>();
    private final List<Location> locations = new ArrayList<>();
    private final List<Region> regions = new ArrayList<>();
    private final List<List<Integer>> groups = new ArrayList<>();
    private final List<Comm> comms = new ArrayList<>();
    private final List<Comm> windows = new ArrayList<>();
    private final Clock clock;

    /** All events lie from {@code start} to {@code start + length}, in ticks. */
    public record Clock(long ticksPerSecond, long start, long length) {
        /** The nanoseconds from the start to a moment. */
        public long nanosAt(long ticks) {
            return Math.round((ticks - start) * (1e9 / ticksPerSecond));
        }
    }

    /** A thread. */
    public record Location(long id, String name, int rank, String host, long eventCount) {}

    /** A call, or a region that the user named. */
    public record Region(String name, int role, int paradigm) {}

    /** Groups list ranks of the job. Only an intercommunicator has a second, and a self communicator has neither. */
    public record Comm(String name, List<Integer> group, List<Integer> secondGroup) {}

    Definitions(Records in) throws IOException {
        Clock found = null;
        for (int id = in.next(); id != Otf2.END_OF_FILE; id = in.next()) {
            in.beginPayload();
            Declaration kind = declarationOf(id);
            if (kind == Declaration.CLOCK_PROPERTIES) {
                found = new Clock(in.c64(), in.c64(), in.c64());
            } else if (kind != null) {
                read(kind, in);
            }
        }
        in.expectEnd();
        if (found == null || found.ticksPerSecond <= 0 || found.length < 0) {
            throw in.damaged("it defines no usable clock");
        }
        clock = found;
    }

    public Clock clock() {
        return clock;
    }

    public int ranks() {
        return hostOfRank.size();
    }

    public List<Location> locations() {
        return locations;
    }

    public List<Region> regions() {
        return regions;
    }

    public List<Comm> comms() {
        return comms;
    }

    /** The communicator of each window. */
    public List<Comm> windows() {
        return windows;
    }

    private static @Nullable Declaration declarationOf(int id) {
        return Stream.of(Declaration.values())
                .filter(kind -> kind.id == id)
                .findFirst()
                .orElse(null);
    }

    private void read(Declaration kind, Records in) throws ArchiveException {
        switch (kind) {
            case STRING -> defining(strings, in).add(in.text());
            case SYSTEM_TREE_NODE -> defining(nodes, in).add(string(in));
            case LOCATION_GROUP -> defining(hostOfRank, in).add(host(in));
            case LOCATION -> locations.add(location(in));
            case REGION -> defining(regions, in).add(region(in));
            case GROUP -> defining(groups, in).add(group(in));
            case COMM -> defining(comms, in).add(new Comm(string(in), lookUp(groups, in), List.of()));
            case INTER_COMM -> defining(comms, in).add(new Comm(string(in), lookUp(groups, in), lookUp(groups, in)));
            case RMA_WIN -> {
                defining(windows, in);
                string(in);
                windows.add(lookUp(comms, in));
            }
            default -> {
                // No reader needs the other kinds.
            }
        }
    }

    private String host(Records in) throws ArchiveException {
        string(in);
        in.u8(); // type
        return lookUp(nodes, in);
    }

    private Location location(Records in) throws ArchiveException {
        long id = in.c64();
        String name = string(in);
        in.u8(); // type
        long eventCount = in.c64();
        int rank = in.c32();
        return new Location(id, name, rank, lookUp(hostOfRank, rank, in), eventCount);
    }

    private Region region(Records in) throws ArchiveException {
        String name = string(in);
        in.c32(); // description
        in.u8(); // legacy type
        for (int i = 0; i < 4; i++) {
            in.c32(); // source file, first and last line, canonical name
        }
        return new Region(name, in.u8(), in.u8());
    }

    private List<Integer> group(Records in) throws ArchiveException {
        string(in);
        in.u8(); // legacy type
        List<Integer> members = new ArrayList<>();
        for (int left = in.c32(); left > 0; left--) {
            members.add((int) in.c64());
        }
        return members;
    }

    private String string(Records in) throws ArchiveException {
        int id = in.c32();
        return id == -1 ? "" : lookUp(strings, id, in);
    }

    /** Reads the id of a new definition, which must be the next of its kind. */
    private static <T> List<T> defining(List<T> kind, Records in) throws ArchiveException {
        int id = in.c32();
        if (id != kind.size()) {
            throw in.damaged("definition " + id + " stands where " + kind.size() + " should");
        }
        return kind;
    }

    private static <T> T lookUp(List<T> kind, Records in) throws ArchiveException {
        return lookUp(kind, in.c32(), in);
    }

    private static <T> T lookUp(List<T> kind, int id, Records in) throws ArchiveException {
        if (id < 0 || id >= kind.size()) {
            throw in.damaged("it refers to definition " + id + ", which does not exist");
        }
        return kind.get(id);
    }
}
