package io.tutti.system.compat;

import static mpi.MPI.INT;
import static mpi.MPI.OBJECT;
import static mpi.MPI.SUM;

import io.tutti.testkit.MpiTest;
import mpi.MPI;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;

/** Package {@code mpi} has static state and so needs a process for each rank. All topics share those processes. */
@MpiTest(ranks = 3, nodes = 2, jvmOptions = "-Djdk.serialFilter=!io.tutti.system.compat.ObjectCases$Forbidden")
class DialectsTest {
    @BeforeAll
    static void init() {
        MPI.Init(new String[0]);
    }

    @AfterAll
    static void finish() {
        MPI.Finalize();
    }

    @Nested
    class Messages extends MessageCases {}

    @Nested
    class CollectivesOfInts extends CollectiveCases {
        CollectivesOfInts() {
            super(INT, SUM);
        }
    }

    @Nested
    class CollectivesOfObjects extends CollectiveCases {
        CollectivesOfObjects() {
            super(OBJECT, userSum());
        }
    }

    @Nested
    class Operators extends OperatorCases {}

    @Nested
    class Types extends TypeCases {}

    @Nested
    class Structs extends StructCases {}

    @Nested
    class Communicators extends CommCases {}

    @Nested
    class Topologies extends TopologyCases {}

    @Nested
    class Habits extends HabitCases {}

    @Nested
    class Mpj extends MpjCases {}

    @Nested
    class SerialisedObjects extends ObjectCases {}

    @Nested
    class Windows extends WinCases {}

    @Nested
    class ParallelFiles extends FileCases {}

    @Nested
    class EveryCall extends EveryCallCases {}
}
