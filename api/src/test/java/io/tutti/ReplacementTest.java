package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.random.JvmResources;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Members that stay keep nothing of those that have been replaced: no heap, thread, descriptor or shared memory. */
class ReplacementTest {
    /** Of each, a member has one for a peer, a tree or a communicator. */
    private static final Pattern OF_MEMBERS =
            Pattern.compile("io\\.tutti\\..*\\.(Peer|\\w+Link|PeerTable\\$Guest|GuestTree|CommunicatorState)");

    /** Two stay for good, and a third comes and goes. One time in four it crashes. */
    private static void replace(GroupMembers group, int times) {
        for (int time = 0; time < times; time++) {
            group.add();
            if (time % 4 == 3) {
                group.crash(2);
            } else {
                group.leave(2);
            }
        }
        assertThat(group.onEach(ElasticGroup::update)).containsOnly(true);
        group.assertWhole();
    }

    /** Afterwards the two hold no more than three members did at the start. */
    private static void replaceFromCold(GroupMembers group, int times) {
        JvmResources ofThree = JvmResources.now();
        group.leave(2);
        replace(group, times);
        ofThree.awaitReturn(times + " replacements", Duration.ofSeconds(30), OF_MEMBERS, Map.of());
    }

    @Test
    void aFewTimes() {
        try (GroupMembers group = new GroupMembers(3, "5s")) {
            replaceFromCold(group, 7);
        }
    }

    @Test
    @Tag("cluster")
    @Timeout(600)
    void twoHundredTimes() {
        try (GroupMembers group = new GroupMembers(3, "5s")) {
            // Loads the classes, whose heap is no growth.
            replaceFromCold(group, 20);
            JvmResources before = JvmResources.now();
            replace(group, 200);
            // The tables of closed contexts grow to a fixed size. The two that stay have one connection in their tree,
            // or two if they called each other at once when the last member went, and both its ends are in this JVM.
            Map<String, Long> slack = Map.of(JvmResources.HEAP, 512L << 10, JvmResources.SOCKETS, 2L);
            // A control server keeps a timer for each connection of the last minute.
            before.awaitReturn("200 replacements", Duration.ofSeconds(120), OF_MEMBERS, slack);
        }
    }
}
