package io.tutti.random;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What all ranks of a communicator do together. The action runs the steps of the body, if there are any. */
record Step(String text, List<Step> body, Consumer<Member> action) {

    Step(String text, Consumer<Member> action) {
        this(text, List.of(), action);
    }

    /** This step and all within it. */
    Stream<Step> flattened() {
        return Stream.concat(Stream.of(this), body.stream().flatMap(Step::flattened));
    }
}
