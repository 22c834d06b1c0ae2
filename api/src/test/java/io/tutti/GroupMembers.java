package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.op.IntOp;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** An elastic group whose members are in this JVM. */
final class GroupMembers implements AutoCloseable {
    static final String SECRET = "open sesame";

    final String address = freeAddress();
    final GroupJoining joining;

    /** In the order of their coming. */
    final List<ElasticGroup> all = new ArrayList<>();

    GroupMembers(int size, String deadline) {
        joining = ElasticGroup.at(address, SECRET)
                .withSetting("deadline", deadline)
                .withDeadline(Duration.ofSeconds(60));
        all.add(joining.joinOrFound(Duration.ZERO));
        while (all.size() < size) {
            add();
        }
    }

    /** Below the ports that the system hands out, since any of those may be taken while no member has the address. */
    static String freeAddress() {
        for (int tries = 0; tries < 100; tries++) {
            int port = ThreadLocalRandom.current().nextInt(20_000, 30_000);
            try (ServerSocket free = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return "127.0.0.1:" + free.getLocalPort();
            } catch (IOException taken) {
                // Another one, then.
            }
        }
        throw new AssertionError("no port is free");
    }

    /** Has all members do something at once. */
    <T> List<T> onEach(Function<ElasticGroup, T> action) {
        return Embedded.onEach(all.size(), rank -> action.apply(all.get(rank)));
    }

    void add() {
        admit(Embedded.start(joining::join));
    }

    /** Updates until the newcomer is in. */
    void admit(CompletableFuture<ElasticGroup> newcomer) {
        int size = all.size() + 1;
        onEach(member -> {
            while (!(member.update() && member.communicator().size() == size) && !newcomer.isCompletedExceptionally()) {
                LockSupport.parkNanos(2_000_000);
            }
            return member;
        });
        all.add(newcomer.join());
        assertWhole();
    }

    /** Checks that all have one communicator, in the order of their coming. */
    void assertWhole() {
        int size = all.size();
        assertThat(onEach(member -> member.communicator().allreduce(1, IntOp.SUM)))
                .containsOnly(size);
        for (int rank = 0; rank < size; rank++) {
            assertThat(all.get(rank).communicator().rank()).isEqualTo(rank);
        }
    }

    void leave(int rank) {
        all.remove(rank).close();
    }

    void crash(int rank) {
        ElasticGroup member = all.remove(rank);
        breakDown(member);
        member.close();
    }

    /** The member hangs up with no leave, as a process that is killed does. */
    static void breakDown(ElasticGroup member) {
        member.communicator().context.progress().tasks().supervisor().report(new AssertionError("the test crashed it"));
    }

    @Override
    public void close() {
        all.forEach(ElasticGroup::close);
    }
}
