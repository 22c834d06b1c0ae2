package io.tutti.testkit;

import io.tutti.internal.testkit.RanksExtension;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test on every rank of a job.
 *
 * <pre>{@code
 * @MpiTest(ranks = {1, 4})
 * void countsTheRanks(Communicator world) {
 *     assertEquals(world.size(), world.allreduce(1, IntOp.SUM));
 * }
 * }</pre>
 *
 * On a method it takes the place of {@code @Test}, or stands beside {@code @ParameterizedTest} or
 * {@code @RepeatedTest}. On a class it puts all tests of that class and of its nested classes on ranks. What an
 * annotation leaves out comes from the nearest one around it.
 *
 * <p>Each rank has its own instance of the test class, and runs the {@code @BeforeEach} and {@code @AfterEach} methods.
 * These, the constructor and the test may take a {@link io.tutti.Communicator} of all ranks, the rank's {@link
 * io.tutti.Mpi} and a {@link RankControl}. A process that is asked for neither of the first two is left to join by
 * itself, with {@code Mpi.init()} or {@code MPI.Init}.
 *
 * <p>The first failure of a rank fails the test and frees the others. A method that has no JUnit time-out gets 60 s.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@TestTemplate
@ExtendWith(RanksExtension.class)
public @interface MpiTest {
    /** What a rank is. */
    enum Mode {
        /** As the enclosing class says, or else {@link #PROCESSES}. */
        INHERIT,
        /** A JVM, which goes on to serve the other tests of the class. */
        PROCESSES,
        /** A JVM that serves one test. */
        FRESH_PROCESSES,
        /**
         * A thread of JUnit's JVM, which needs {@code --add-opens=java.base/jdk.internal.misc=ALL-UNNAMED}. The ranks
         * share static fields.
         */
        THREADS
    }

    /** The numbers of ranks, each from 1 to 256. The test runs once with each, and by default with 2. */
    int[] ranks() default {};

    /** Whether ranks are processes, as by default, or threads. */
    Mode mode() default Mode.INHERIT;

    /** Over how many nodes the ranks are spread, in blocks and with UDP between them; 1 by default. */
    int nodes() default 0;

    /** The link within a node: {@code auto}, which is the default, {@code ring}, {@code ipc} or {@code udp}. */
    String transport() default "";

    /** Tutti's settings, such as {@code "deadline=2s"}. They add to those of the enclosing class. */
    String[] settings() default {};

    /** Options for ranks that are processes, such as {@code "-Xmx64m"}. They add to those of the enclosing class. */
    String[] jvmOptions() default {};
}
