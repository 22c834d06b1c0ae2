package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.GroupEntry;
import io.tutti.internal.control.group.Announcement;
import io.tutti.internal.control.group.DirectoryClient;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.Network;
import io.tutti.internal.control.net.PortListener;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.progress.Progress;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ElasticGroupTest {
    private static final String PATIENT = "60s";

    private static List<ElasticGroup> ownersOfKeys(GroupMembers group) {
        List<List<Integer>> views = group.onEach(member -> IntStream.range(0, 6000)
                .mapToObj(member.communicator().streams()::consistentRankOf)
                .toList());
        assertThat(views.stream().distinct()).hasSize(1);
        return views.get(0).stream().map(group.all::get).toList();
    }

    @Test
    void membersComeAndGoAndOnlyTheirKeysMove() {
        try (GroupMembers group = new GroupMembers(2, PATIENT)) {
            Communicator first = group.all.get(0).communicator();
            ObjectPolicy policy = ObjectPolicy.DEFAULT.withMaxDepth(7);
            first.setObjectPolicy(policy);
            first.setName("shards");
            assertThat(group.onEach(ElasticGroup::update)).containsOnly(false);
            List<ElasticGroup> ofTwo = ownersOfKeys(group);

            group.add();
            List<ElasticGroup> ofThree = ownersOfKeys(group);
            assertThatThrownBy(first::barrier).hasMessageContaining("closed");
            assertThat(group.all.get(0).communicator()).hasToString("shards");
            assertThat(group.all.get(0).communicator().objectPolicy()).isSameAs(policy);
            assertThat(moved(ofTwo, ofThree).map(ofThree::get))
                    .hasSizeBetween(1700, 2300)
                    .containsOnly(group.all.get(2));

            // The founder, who has the address.
            ElasticGroup founder = group.all.get(0);
            group.leave(0);
            assertThat(group.onEach(ElasticGroup::update)).containsOnly(true);
            group.assertWhole();
            assertThat(moved(ofThree, ownersOfKeys(group)).map(ofThree::get)).containsOnly(founder);
            assertThatThrownBy(founder::update).hasMessage("update: this rank is closed");

            group.admit(Embedded.start(() -> group.joining.joinOrFound(Duration.ofSeconds(30))));
        }
    }

    private static Stream<Integer> moved(List<ElasticGroup> before, List<ElasticGroup> after) {
        return IntStream.range(0, before.size())
                .boxed()
                .filter(key -> !before.get(key).equals(after.get(key)));
    }

    @Test
    void anUpdateAfterACrashFreesThoseThatWaitForAnotherSurvivor() {
        try (GroupMembers group = new GroupMembers(3, PATIENT)) {
            group.crash(0);
            List<ErrorClass> errors = group.onEach(member -> {
                Communicator members = member.communicator();
                MpiException failure = catchThrowableOfType(
                        MpiException.class, () -> members.receive(Buffer.of(new int[1]), members.rank() - 1, 0));
                assertThat(member.update()).isTrue();
                return failure.errorClass();
            });
            assertThat(errors).containsExactly(ErrorClass.PROC_FAILED, ErrorClass.REVOKED);
            group.assertWhole();

            group.all.get(1).communicator().recovery().revoke();
            assertThat(group.onEach(ElasticGroup::update)).containsOnly(true);
            group.assertWhole();
            group.add();
        }
    }

    @Test
    void aSilentMemberIsDroppedAndLearnsOfIt() {
        try (GroupMembers group = new GroupMembers(3, "2s");
                ElasticGroup silent = group.all.remove(2)) {
            Progress progress = silent.communicator().context.progress();
            progress.enter();
            try {
                assertThat(group.onEach(ElasticGroup::update)).containsOnly(true);
            } finally {
                progress.exit();
            }
            group.assertWhole();
            assertThatThrownBy(silent::update).hasMessageContaining("the group has gone on without this member");
            assertThat(silent.mpi().isClosed()).isTrue();
        }
    }

    @Test
    void aNewcomerThatDiesHalfwayChangesNothing() throws Exception {
        try (GroupMembers group = new GroupMembers(2, PATIENT);
                PortListener port = new PortListener(
                        Network.ANY,
                        InetAddress.getLoopbackAddress(),
                        Announcement.Newcomer.portSecret(GroupMembers.SECRET, 0));
                DirectoryClient posted = post(group, port)) {
            CompletableFuture<Boolean> called = Embedded.start(() -> {
                try (PortListener.LeaderChannel call = port.accept(Duration.ofSeconds(60), () -> {})) {
                    return true;
                } catch (IOException e) {
                    return false;
                }
            });
            while (!called.isDone()) {
                assertThat(group.onEach(ElasticGroup::update)).containsOnly(false);
            }
            assertThat(called).isCompletedWithValue(true);
            assertThat(posted.answer()).isNotDone();
            group.assertWhole();
            group.add();
        }
    }

    private static DirectoryClient post(GroupMembers group, PortListener port) throws IOException {
        Rank rank = group.all.get(0).communicator().context.instance().rank();
        String terms = GroupEntry.termsOf(rank.settings());
        return new DirectoryClient(
                new ControlAddress(Network.parseEndpoint(group.address), GroupMembers.SECRET),
                false,
                Duration.ofSeconds(60),
                new Announcement.Newcomer(terms, 0, port.endpoint(), Announcement.Newcomer.ENDLESS));
    }

    @Test
    void ofSeveralThatStartAtOnceOneFoundsAnEncryptedGroup() {
        GroupJoining joining =
                ElasticGroup.at(GroupMembers.freeAddress(), "secret").withSetting("encryption", "on");
        List<Integer> ranks = Embedded.onEach(3, any -> {
            try (ElasticGroup member = joining.joinOrFound(Duration.ZERO)) {
                while (member.communicator().size() < 3) {
                    member.update();
                }
                return member.communicator().rank();
            }
        });
        assertThat(ranks).containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    void thoseThatCannotGetInAreToldWhy() {
        Duration brief = Duration.ofMillis(1500);
        try (GroupMembers group = new GroupMembers(1, PATIENT)) {
            List<Runnable> attempts = List.of(
                    () -> ElasticGroup.at(GroupMembers.freeAddress(), "secret")
                            .withDeadline(brief)
                            .join(),
                    () -> group.joining.withDeadline(brief).join(),
                    () -> ElasticGroup.at(group.address, "guess")
                            .withDeadline(brief)
                            .joinOrFound(Duration.ZERO),
                    () -> group.joining.withSetting("check-collectives", "true").join(),
                    () -> Mpi.joining(1, 2).join(group.address, GroupMembers.SECRET));
            List<String> errors = Embedded.onEach(
                    attempts.size(),
                    index -> catchThrowableOfType(MpiException.class, attempts.get(index)::run)
                            .getMessage());

            assertThat(errors.get(0)).endsWith("it did not get in within 1500 ms: no group runs there");
            assertThat(errors.get(1)).contains(group.address, "no update of it has taken this process in");
            assertThat(errors.get(2)).contains("secret").doesNotContain("guess");
            assertThat(errors.get(3)).containsPattern("the group has .*, but this process has .* checking mode");
            assertThat(errors.get(4)).contains("an elastic group has the address");
            assertThat(group.all.get(0).update()).isFalse();
        }
        assertThatThrownBy(() -> ElasticGroup.at("node0", "secret")).hasMessageContaining("not of the form host:port");
        assertThatThrownBy(() -> ElasticGroup.at("node0:7000", " ")).hasMessage("the secret is empty");
        assertThatThrownBy(() -> ElasticGroup.at("127.0.0.1:7000", "secret").joinOrFound(Duration.ofSeconds(-1)))
                .hasMessageContaining("the patience is PT-1S");
    }

    @Test
    void theSmallerOfTwoGroupsAtAnAddressEnds() throws Exception {
        try (GroupMembers group = new GroupMembers(1, PATIENT);
                DirectoryClient larger = new DirectoryClient(
                        new ControlAddress(Network.parseEndpoint(group.address), GroupMembers.SECRET),
                        false,
                        Duration.ofSeconds(1),
                        new Announcement.Newcomer("", 1, "", Announcement.Newcomer.ENDLESS))) {
            assertThatThrownBy(() -> {
                        for (long updates = 0; ; updates++) {
                            larger.announce(new Announcement.Member("", updates, Set.of(1L, 2L)));
                            group.all.get(0).update();
                            Thread.sleep(10);
                        }
                    })
                    .hasMessage("update: the group has ended: another group, of size 2, has the address");
            assertThat(larger.eviction()).isEmpty();
        }
    }

    @Test
    void anInterruptedUpdateLeavesTheGroup() {
        try (GroupMembers group = new GroupMembers(2, PATIENT);
                ElasticGroup interrupted = group.all.remove(0)) {
            Thread.currentThread().interrupt();
            assertThatThrownBy(interrupted::update).hasMessage("update: the thread was interrupted");
            assertThat(Thread.interrupted()).isTrue();
            assertThat(group.all.get(0).update()).isTrue();
            group.assertWhole();
        }
    }
}
