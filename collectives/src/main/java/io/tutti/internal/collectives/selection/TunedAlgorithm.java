package io.tutti.internal.collectives.selection;

import io.tutti.internal.collectives.algorithm.Parameter;
import java.util.List;
import java.util.Map;

/** An algorithm with a value for each of its parameters. */
record TunedAlgorithm(Algorithm algorithm, Map<Parameter, Integer> parameters) implements RuleTarget {
    @Override
    public List<Precondition> needs() {
        return algorithm.needs();
    }

    /** The id and then {@code name=value} for each parameter: the form that a {@link Choice} takes. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(algorithm.id());
        for (Map.Entry<Parameter, Integer> parameter : parameters.entrySet()) {
            text.append(' ').append(parameter.getKey().label()).append('=').append(parameter.getValue());
        }
        return text.toString();
    }
}
