package io.tutti;

import static io.tutti.Checks.assertFails;
import static io.tutti.Checks.one;
import static io.tutti.Checks.receiveInt;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.op.IntOp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.IoUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Errors name their true cause, and ranks as the caller numbers them. */
@Timeout(30)
class ErrorTextTest {

    @Test
    void ranksGoByTheirNumbersInTheCommunicatorOfTheCall() {
        try (Ranks ranks = Ranks.onNodes(0, 0, 0)) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                int self = world.rank();
                Communicator reversed = world.split(0, -self);
                Communicator revoked = reversed.duplicate();
                Window<long[]> window = reversed.windows().allocate(Datatype.LONG, 1);
                Communicator inter = world.split(self / 2, 0).intercommunicator(0, world, self < 2 ? 2 : 0, 0);
                world.barrier();
                if (self == 2) {
                    revoked.recovery().revoke();
                    mpi.close();
                } else if (self == 0) {
                    String on = " on rank 2 (rank 0 of the job): rank 0 (rank 2 of the job) has ";
                    assertFails(ErrorClass.PROC_FAILED, "receive" + on + "closed", () -> receiveInt(reversed, 0, 0));
                    assertFails(ErrorClass.REVOKED, "barrier" + on + "revoked", revoked::barrier);
                    assertFails(
                            ErrorClass.PROC_FAILED,
                            on + "closed",
                            () -> window.start(reversed.group().include(0)));
                    assertFails(
                            ErrorClass.PROC_FAILED,
                            "receive on rank 0: remote rank 0 (rank 2 of the job) has closed",
                            () -> receiveInt(inter, 0, 0));
                }
            });
        }
    }

    @Test
    void whatFailsALeaderReachesItsGroup() {
        try (Ranks ranks = Ranks.onNodes(0, 0, 0)) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                Communicator half = world.split(world.rank() / 2, 0);
                if (world.rank() == 2) {
                    mpi.close();
                    return;
                }
                assertFails(
                        ErrorClass.PROC_FAILED,
                        "rank 2 of the job has closed",
                        () -> half.intercommunicator(0, world, 2, 0));
                assertFails(
                        world.rank() == 0 ? ErrorClass.RANK : ErrorClass.COMM,
                        "remote leader",
                        () -> half.intercommunicator(0, world, 9, 0));
            });
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLinkThatCannotOpenFailsTheCallThroughItsHandler(boolean isCollective) {
        try (Ranks ranks = Ranks.over("udp", 4)) {
            ranks.run(mpi -> {
                // Neighbors ping each other, which may have opened their links already.
                Group distant = mpi.world().group().include(0, 2);
                Communicator pair = mpi.world().create(distant).orElse(null);
                if (mpi.world().rank() != 0) {
                    return;
                }
                Path directory = pair.context.instance().rank().placement().directory();
                try (Stream<Path> files = Files.walk(directory)) {
                    files.filter(file -> file.endsWith("aeron-udp-0/publications"))
                            .toList()
                            .forEach(logs -> IoUtil.delete(logs.toFile(), false));
                }
                List<ErrorClass> heard = new ArrayList<>();
                pair.setErrorHandler((communicator, error) -> heard.add(error.errorClass()));
                assertFails(
                        ErrorClass.INTERN,
                        "the links of this rank have broken down",
                        isCollective ? () -> pair.allreduce(1, IntOp.SUM) : () -> pair.send(one(1), 1, 0));
                assertThat(heard).containsExactly(ErrorClass.INTERN);
            });
        }
    }
}
