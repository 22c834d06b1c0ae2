package io.tutti.internal.control.group;

import io.tutti.internal.control.group.Announcement.Member;
import io.tutti.internal.control.group.Announcement.Newcomer;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the holder of a group's address knows: which group runs there, and which newcomers wait for it. It learns all of
 * that from {@link Announcement}s, so any process can take the address over. It does no I/O, and one thread uses it.
 *
 * <p>Views that have a member in common are of one group. If two groups announce themselves, as after a split of the
 * network, the address goes to the larger, and between equals it stays where it is. The other is told to end, but only
 * once the first has made an update since: until then its view may be that of a process which has just woken up.
 *
 * <pre>
 * To a member:    ALL_CARDS   the ports of the newcomers, in the order of their coming
 *                 JOB_FAILED  why its group must end
 * To a newcomer:  RETRY       what it is waiting for
 *                 WELCOME     it has founded the group
 *                 REFUSED     why it cannot join
 * </pre>
 *
 * @param <C> what stands for a caller
 */
final class GroupDirectory<C> {
    private final Duration deadline;
    private final LongSupplier nanoClock;
    private final BiConsumer<C, ControlMessage> send;
    private final Map<C, Long> lastHeardNs = new HashMap<>();
    private final Map<C, String> newcomerPorts = new LinkedHashMap<>();
    private final Set<C> members = new HashSet<>();

    /** The members of other groups, each with the count of this group's updates when it was first heard. */
    private final Map<C, Long> rivals = new HashMap<>();

    /** The latest view of the group, for as long as any of its members is heard. */
    private @Nullable Member group;

    private long vacantSinceNs;

    /** @param deadline how long a caller may be silent */
    GroupDirectory(Duration deadline, LongSupplier nanoClock, BiConsumer<C, ControlMessage> send) {
        this.deadline = deadline;
        this.nanoClock = nanoClock;
        this.send = send;
        vacantSinceNs = nanoClock.getAsLong();
    }

    void onAnnouncement(C caller, Announcement announcement) {
        lastHeardNs.put(caller, nanoClock.getAsLong());
        if (announcement instanceof Member view) {
            newcomerPorts.remove(caller);
            onMember(caller, view);
        } else {
            onNewcomer(caller, (Newcomer) announcement);
        }
    }

    private void onMember(C caller, Member view) {
        Member current = group;
        if (current == null || !Collections.disjoint(current.members(), view.members())) {
            addMember(caller, current != null && current.updates() >= view.updates() ? current : view);
        } else if (view.members().size() > current.members().size() || members.equals(Set.of(caller))) {
            members.clear();
            rivals.clear();
            addMember(caller, view);
        } else {
            members.remove(caller);
            long updatesThen = rivals.computeIfAbsent(caller, first -> current.updates());
            String verdict = "another group, of size " + current.members().size() + ", has the address";
            send.accept(
                    caller,
                    current.updates() > updatesThen
                            ? ControlMessage.of(Kind.JOB_FAILED, verdict)
                            : ControlMessage.of(Kind.ALL_CARDS));
        }
    }

    private void addMember(C caller, Member latest) {
        group = latest;
        rivals.remove(caller);
        members.add(caller);
        send.accept(caller, newcomers());
    }

    private void onNewcomer(C caller, Newcomer newcomer) {
        Member current = group;
        Duration vacancy = Duration.ofNanos(nanoClock.getAsLong() - vacantSinceNs);
        if (current == null && vacancy.compareTo(newcomer.patience()) >= 0) {
            newcomerPorts.remove(caller);
            group = new Member(newcomer.terms(), 0, Set.of(newcomer.identity()));
            members.add(caller);
            send.accept(caller, ControlMessage.of(Kind.WELCOME));
        } else if (current == null) {
            send.accept(caller, ControlMessage.of(Kind.RETRY, "no group runs there"));
        } else if (!current.terms().equals(newcomer.terms())) {
            String reason = "the group has %s, but this process has %s".formatted(current.terms(), newcomer.terms());
            send.accept(caller, ControlMessage.of(Kind.REFUSED, reason));
        } else if (!members.contains(caller)) {
            send.accept(
                    caller,
                    ControlMessage.of(Kind.RETRY, "a group runs there, but no update of it has taken this process in"));
            if (newcomerPorts.put(caller, newcomer.listing()) == null) {
                ControlMessage news = newcomers();
                members.forEach(member -> send.accept(member, news));
            }
        }
    }

    private ControlMessage newcomers() {
        return ControlMessage.of(Kind.ALL_CARDS, 0, List.copyOf(newcomerPorts.values()));
    }

    void onGone(C caller) {
        lastHeardNs.remove(caller);
        newcomerPorts.remove(caller);
        rivals.remove(caller);
        if (members.remove(caller) && members.isEmpty()) {
            group = null;
            rivals.clear();
            vacantSinceNs = nanoClock.getAsLong();
        }
    }

    /** Forgets the callers that have been silent past the deadline, and returns them. */
    List<C> dropSilent() {
        long nowNs = nanoClock.getAsLong();
        List<C> silent = lastHeardNs.entrySet().stream()
                .filter(heard -> nowNs - heard.getValue() > deadline.toNanos())
                .map(Map.Entry::getKey)
                .toList();
        silent.forEach(this::onGone);
        return silent;
    }
}
