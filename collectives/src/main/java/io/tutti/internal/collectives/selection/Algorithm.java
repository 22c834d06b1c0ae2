package io.tutti.internal.collectives.selection;

import io.tutti.internal.collectives.algorithm.Family;
import io.tutti.internal.collectives.algorithm.Parameter;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * An entry of the {@link Catalog}: a name for a family, within one operation.
 *
 * @param name the end of the id, as variables and settings give it
 * @param variables each parameter's environment variable
 */
record Algorithm(
        String id,
        String name,
        CollectiveForm operation,
        Family family,
        List<Precondition> needs,
        Map<Parameter, String> variables) {
    boolean serves(boolean inter) {
        return !needs.contains(inter ? Precondition.INTRA : Precondition.INTER);
    }

    /**
     * Sets the parameters: from {@code name=value} assignments, else from their variables, else to standard values.
     *
     * @throws IllegalArgumentException if a name or a value is wrong
     */
    TunedAlgorithm tuned(List<String> assignments, Map<String, String> environment) {
        Map<Parameter, Integer> values = new EnumMap<>(Parameter.class);
        for (Map.Entry<Parameter, String> variable : variables.entrySet()) {
            Parameter parameter = variable.getKey();
            String text = environment.getOrDefault(variable.getValue(), "").strip();
            values.put(parameter, text.isEmpty() ? parameter.standard(family) : parameter.parse(text));
        }
        for (String assignment : assignments) {
            String[] sides = assignment.split("=", 2);
            Parameter parameter = variables.keySet().stream()
                    .filter(candidate -> candidate.label().equals(sides[0]) && sides.length == 2)
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("'%s' sets no parameter of %s, which has %s"
                            .formatted(
                                    assignment,
                                    id,
                                    variables.keySet().stream()
                                            .map(Parameter::label)
                                            .toList())));
            values.put(parameter, parameter.parse(sides[1]));
        }
        if (values.getOrDefault(Parameter.K, 2) < 2 && values.getOrDefault(Parameter.TREE_TYPE, 1) != 0) {
            throw new IllegalArgumentException("k must be at least 2 in " + id + ", not 1; only a kary tree allows 1");
        }
        return new TunedAlgorithm(this, values);
    }
}
