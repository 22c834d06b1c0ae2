package io.tutti.internal.tracing.record;

import io.tutti.internal.tracing.format.Otf2.Mapping;
import io.tutti.internal.tracing.format.Otf2.Role;
import java.util.List;

/** Something that a rank's events refer to. Those of different ranks are equal if they mean the same thing. */
public sealed interface Definition {
    /** Longer names are cut. */
    int MAX_NAME_CHARS = 4096;

    /** A definition that events name by a number. Each rank counts those of one mapping from 0. */
    sealed interface Numbered extends Definition {
        Mapping mapping();
    }

    /** The rank itself. It comes first. */
    record Member(int rank, int size, String host) implements Definition {
        public Member {
            if (rank < 0 || rank >= size) {
                throw new IllegalArgumentException("a job of " + size + " has no rank " + rank);
            }
        }
    }

    /** The rank's next thread. */
    record Strand(String name) implements Definition {}

    /** The program's name for the communicator or window with this key. */
    record Label(long key, String name) implements Definition {}

    /** A region: a call of MPI, or with the role {@code CODE} a part of the program. */
    record Routine(String name, Role role) implements Numbered {
        @Override
        public Mapping mapping() {
            return Mapping.REGION;
        }
    }

    /** Ranks of the job. */
    record Ranks(List<Integer> members) implements Numbered {
        @Override
        public Mapping mapping() {
            return Mapping.GROUP;
        }
    }

    /** A quantity that the program reports, with values of one type. */
    record Metric(String name, String unit, int type) implements Numbered {
        @Override
        public Mapping mapping() {
            return Mapping.METRIC;
        }
    }

    /**
     * A communicator.
     *
     * @param key the same on all its ranks, and on no other communicator or window
     * @param second empty but in an intercommunicator, both of whose sides give the groups in one order
     * @param isPredefined whether it has no events for its creation and its end
     */
    record Comm(long key, Ranks first, Ranks second, boolean isPredefined) implements Numbered {
        @Override
        public Mapping mapping() {
            return Mapping.COMM;
        }
    }

    /** A window. */
    record Win(long key, Comm comm) implements Numbered {
        @Override
        public Mapping mapping() {
            return Mapping.WINDOW;
        }
    }

    /** A file. */
    record IoFile(String path) implements Numbered {
        @Override
        public Mapping mapping() {
            return Mapping.FILE;
        }
    }

    /** One opening of a file. */
    record IoHandle(long key, IoFile file, Comm comm) implements Numbered {
        @Override
        public Mapping mapping() {
            return Mapping.FILE_HANDLE;
        }
    }
}
