package io.tutti.random;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes all choices of a program from its seed. */
final class Generator {
    private static final int MAX_DEPTH = 3;

    /** Longer than any wait after which a close might take a slow rank for a stuck one. */
    private static final int LONG_PAUSE_MICROS = 7_000_000;

    private static final List<Function<Generator, Step>> PLAIN_STEPS = List.of(
            MessageSteps::shift,
            MessageSteps::shift,
            MessageSteps::wildcards,
            MessageSteps::cancelledReceive,
            MessageSteps::cancelledSend,
            CommunicatorSteps::collective,
            CommunicatorSteps::collective,
            CommunicatorSteps::overlappingCollectives,
            CommunicatorSteps::requestsAfterClose,
            CommunicatorSteps::trafficAfterClose,
            StreamSteps::channel,
            StreamSteps::shuffle);
    private static final List<Function<Generator, Step>> NESTING_STEPS =
            List.of(CommunicatorSteps::child, CommunicatorSteps::child, WindowSteps::window, FileSteps::file);

    final SplittableRandom random;
    private int nextTag;
    private int depth;

    Generator(int seed) {
        random = new SplittableRandom(seed);
        nextTag = random.nextInt(1 << 20);
    }

    Step step() {
        depth++;
        Step step = oneOf(depth < MAX_DEPTH && oneIn(3) ? NESTING_STEPS : PLAIN_STEPS)
                .apply(this);
        depth--;
        return step;
    }

    List<Step> steps(int atMost, Function<Generator, Step> kind) {
        return Stream.generate(() -> kind.apply(this)).limit(1 + below(atMost)).toList();
    }

    /** From nothing to 256 KiB, and often about the 16 KiB at which messages stop being eager. */
    Payload payload() {
        return payload(oneIn(8) ? 2040 + below(16) : below(1 << below(16)));
    }

    Payload payload(int count) {
        return new Payload(nextTag++, count);
    }

    /** Mostly none. */
    int pauseMicros() {
        return oneIn(2500) ? LONG_PAUSE_MICROS : oneIn(4) ? below(3000) : 0;
    }

    /** A number that picks a rank evenly, as its remainder by any size up to 4. */
    int rank() {
        return below(12);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int cases) {
        return below(cases) == 0;
    }

    <T> T oneOf(List<T> options) {
        return options.get(below(options.size()));
    }

    <T extends Enum<T>> T oneOf(Class<T> options) {
        return oneOf(List.of(options.getEnumConstants()));
    }
}
