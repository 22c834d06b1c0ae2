package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.op.IntOp;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Members crash and leave at any moment, also while a newcomer is being taken in. */
@Tag("cluster")
class GroupChaosTest {
    private static final int SIZE = 4;
    private static final int REPLACEMENTS = 12;

    private final GroupJoining joining = ElasticGroup.at(GroupMembers.freeAddress(), "secret");

    private final class Member {
        final CompletableFuture<ElasticGroup> group = new CompletableFuture<>();
        final AtomicInteger lastSum = new AtomicInteger();
        final CompletableFuture<?> end;
        volatile boolean isLeaving;
        volatile boolean isCrashed;

        Member(boolean isFounder) {
            end = Embedded.start(() -> {
                try (ElasticGroup joined = isFounder ? joining.joinOrFound(Duration.ZERO) : joining.join()) {
                    group.complete(joined);
                    serve(joined);
                } catch (MpiException e) {
                    group.completeExceptionally(e);
                    assertThat(isCrashed).as("%s", e).isTrue();
                }
                return this;
            });
        }

        private void serve(ElasticGroup joined) {
            while (true) {
                Communicator members = joined.communicator();
                try {
                    lastSum.set(members.allreduce(1, IntOp.SUM));
                    assertThat(lastSum).hasValue(members.size());
                } catch (MpiException e) {
                    assertThat(isCrashed
                                    || List.of(ErrorClass.PROC_FAILED, ErrorClass.REVOKED)
                                            .contains(e.errorClass()))
                            .as("%s", e)
                            .isTrue();
                }
                if (isLeaving) {
                    return;
                }
                joined.update();
            }
        }
    }

    @Test
    void thoseThatAreLeftStayOneGroup() {
        Random random = new Random(19);
        List<Member> members = new ArrayList<>();
        try {
            for (int started = 0; started < SIZE + REPLACEMENTS; started++) {
                Member newcomer = new Member(started == 0);
                if (members.size() == SIZE) {
                    // About as long as a newcomer takes to get in.
                    LockSupport.parkNanos(random.nextLong(150_000_000));
                    end(members.remove(random.nextInt(SIZE)), random.nextInt(4) > 0);
                }
                members.add(newcomer);
                newcomer.group.join();
            }
            members.forEach(member -> member.lastSum.set(0));
            while (members.stream().anyMatch(member -> member.lastSum.get() != SIZE)
                    && members.stream().noneMatch(member -> member.end.isDone())) {
                LockSupport.parkNanos(1_000_000);
            }
        } finally {
            members.forEach(member -> member.isLeaving = true);
            members.forEach(member -> member.end.join());
        }
    }

    private static void end(Member member, boolean crashes) {
        if (crashes) {
            member.isCrashed = true;
            GroupMembers.breakDown(member.group.join());
        } else {
            member.isLeaving = true;
        }
        member.end.join();
    }
}
