package io.tutti.internal.runtime.progress;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Something that must come from another rank before a wait can end.
 *
 * @param action {@link #RECEIVE}, {@link #SEND}, or the name of what several ranks do together
 * @param peer whom the user named, or {@link #ANY}
 * @param helpers the peers of which any one could bring it about
 */
public record WaitDependency(String action, long context, int peer, int tag, List<Integer> helpers) {
    public static final String RECEIVE = "receive";
    public static final String SEND = "send";
    public static final int ANY = -1;

    /** The need for any of these peers to do its part in a collective, or in a window's synchronization. */
    public static WaitDependency joint(String action, long context, IntStream peers) {
        List<Integer> helpers = peers.boxed().toList();
        return new WaitDependency(action, context, helpers.size() == 1 ? helpers.get(0) : ANY, ANY, helpers);
    }

    /** What it takes to reach all of the conditions. */
    public static List<WaitDependency> ofAll(Stream<? extends WaitCondition> conditions) {
        return conditions
                .filter(condition -> !condition.isReached())
                .flatMap(condition -> condition.dependencies().stream())
                .toList();
    }

    /** What it takes to reach any one of the conditions: whoever could help with one of them could end the wait. */
    public static List<WaitDependency> ofAny(Stream<? extends WaitCondition> conditions) {
        List<List<WaitDependency>> options = conditions
                .map(condition -> condition.isReached() ? List.<WaitDependency>of() : condition.dependencies())
                .toList();
        if (options.contains(List.of())) {
            return List.of();
        }
        List<WaitDependency> dependencies =
                options.stream().flatMap(List::stream).toList();
        List<Integer> helpers = dependencies.stream()
                .flatMap(need -> need.helpers.stream())
                .distinct()
                .toList();
        return dependencies.stream()
                .map(need -> new WaitDependency(need.action, need.context, need.peer, need.tag, helpers))
                .toList();
    }

    public boolean isMessage() {
        return action.equals(RECEIVE) || action.equals(SEND);
    }
}
