package io.tutti.internal.control.group;

import io.tutti.internal.control.net.Secrets;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a process tells the {@link GroupDirectory} of itself: when that changes, and as a sign of life. */
public sealed interface Announcement {
    /** What all members must have alike, in words. */
    String terms();

    ControlMessage encode();

    /** Throws an unchecked exception if the message is malformed. */
    static Announcement decode(ControlMessage message) {
        List<String> texts = message.texts();
        long number = Long.parseLong(texts.get(1));
        return switch (message.kind()) {
            case ATTACH ->
                new Member(
                        texts.get(0),
                        number,
                        texts.stream().skip(2).map(Long::valueOf).collect(Collectors.toSet()));
            case CARDS ->
                new Newcomer(texts.get(0), number, texts.get(2), Duration.ofMillis(Long.parseLong(texts.get(3))));
            default -> throw new IllegalArgumentException(message.kind() + " is no announcement");
        };
    }

    /**
     * A member's view of its group.
     *
     * @param updates how many the group has made since it was founded
     * @param members their identities
     */
    record Member(String terms, long updates, Set<Long> members) implements Announcement {
        @Override
        public ControlMessage encode() {
            return ControlMessage.of(
                    Kind.ATTACH,
                    0,
                    Stream.concat(Stream.of(terms, updates), members.stream())
                            .map(String::valueOf)
                            .toList());
        }
    }

    /**
     * A process that wants to be a member.
     *
     * @param port the {@code host:port} at which it waits for the group
     * @param patience how long no group must have been heard of before it founds one
     */
    record Newcomer(String terms, long identity, String port, Duration patience) implements Announcement {
        /** The patience of one that never founds a group. */
        public static final Duration ENDLESS = Duration.ofMillis(Long.MAX_VALUE);

        /** Members work out the secret of a newcomer's port, so that it need not travel. */
        public static String portSecret(String groupSecret, long identity) {
            return Secrets.derive(groupSecret, "newcomer", String.valueOf(identity));
        }

        /** How the directory lists it. */
        String listing() {
            return identity + " " + port;
        }

        static String portNameOf(String listing, String groupSecret) {
            String[] words = listing.split(" ", 2);
            return portSecret(groupSecret, Long.parseLong(words[0])) + "@" + words[1];
        }

        @Override
        public ControlMessage encode() {
            return ControlMessage.of(
                    Kind.CARDS, terms, String.valueOf(identity), port, String.valueOf(patience.toMillis()));
        }
    }
}
