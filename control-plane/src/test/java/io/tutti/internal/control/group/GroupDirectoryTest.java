package io.tutti.internal.control.group;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Each process is a letter. */
class GroupDirectoryTest {
    private final Map<Character, ControlMessage> answers = new HashMap<>();
    private long nowNs;
    private final GroupDirectory<Character> directory =
            new GroupDirectory<>(Duration.ofSeconds(60), () -> nowNs, answers::put);

    private Kind member(char caller, long updates, String members) {
        return tell(
                caller,
                new Announcement.Member(
                        "", updates, members.chars().mapToObj(Long::valueOf).collect(Collectors.toSet())));
    }

    private Kind newcomer(char caller, int patienceSeconds) {
        return tell(
                caller, new Announcement.Newcomer("", caller, "port " + caller, Duration.ofSeconds(patienceSeconds)));
    }

    private Kind tell(char caller, Announcement announcement) {
        directory.onAnnouncement(caller, Announcement.decode(announcement.encode()));
        return answers.get(caller).kind();
    }

    private void pass(int seconds) {
        nowNs += Duration.ofSeconds(seconds).toNanos();
    }

    @Test
    void oneNewcomerFoundsTheGroupWhenItsPatienceIsOver() {
        assertThat(newcomer('a', 5)).isEqualTo(Kind.RETRY);
        pass(5);
        assertThat(newcomer('a', 5)).isEqualTo(Kind.WELCOME);
        assertThat(newcomer('b', 0)).isEqualTo(Kind.RETRY);
        assertThat(answers.get('a').texts()).containsExactly("98 port b");

        member('b', 1, "ab");
        member('a', 1, "ab");
        assertThat(answers.get('a').texts()).isEmpty();
    }

    @Test
    void aSilentGroupHoldsTheAddressOnlyUntilTheDeadline() {
        member('a', 9, "a");
        pass(60);
        assertThat(directory.dropSilent()).isEmpty();
        assertThat(newcomer('b', 5)).isEqualTo(Kind.RETRY);
        pass(1);
        assertThat(directory.dropSilent()).containsExactly('a');
        assertThat(newcomer('b', 5)).isEqualTo(Kind.RETRY);
        pass(5);
        assertThat(newcomer('b', 5)).isEqualTo(Kind.WELCOME);
    }

    @Test
    void theSmallerOfTwoGroupsEndsEvenIfItCameFirst() {
        assertThat(newcomer('a', 0)).isEqualTo(Kind.WELCOME);
        assertThat(member('b', 7, "bc")).isEqualTo(Kind.ALL_CARDS);
        assertThat(member('a', 99, "a")).isEqualTo(Kind.ALL_CARDS);
        assertThat(member('c', 8, "bc")).isEqualTo(Kind.ALL_CARDS);
        assertThat(member('a', 99, "a")).isEqualTo(Kind.JOB_FAILED);
    }

    @Test
    void anOldViewOfALargerGroupEndsNobody() {
        member('e', 20, "ef");
        for (int updates = 21; updates < 25; updates++) {
            member('a', 5, "abcd");
            assertThat(member('e', updates, "ef")).isEqualTo(Kind.ALL_CARDS);
        }
        member('a', 6, "a");
        assertThat(member('e', 25, "ef")).isEqualTo(Kind.ALL_CARDS);
        member('a', 7, "a");
        member('e', 26, "ef");
        assertThat(member('a', 8, "a")).isEqualTo(Kind.JOB_FAILED);
    }
}
