package io.tutti.internal.tools;

import io.tutti.PerformanceVariable.Binding;
import java.util.Map;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanOperationInfo;
import javax.management.ReflectionException;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import javax.management.openmbean.TabularData;
import javax.management.openmbean.TabularDataSupport;
import javax.management.openmbean.TabularType;

/** The performance variables: a value for each of the rank's own, and a table of objects for each of the others. */
final class PerformanceBean extends Bean {
    private static final String[] COLUMNS = {"object", "element", "value"};
    private static final String[] KEY = {"object", "element"};

    private static final MBeanOperationInfo DESCRIBE = new MBeanOperationInfo(
            "describe",
            "Says what the rank is doing, as 'tutti status' does.",
            null,
            String.class.getName(),
            MBeanOperationInfo.INFO);

    private final Monitor monitor;

    PerformanceBean(Monitor monitor) {
        super(
                "The performance variables of a rank.",
                Variables.ALL.stream()
                        .map(variable -> new MBeanAttributeInfo(
                                variable.name(),
                                variable.binding() == Binding.RANK
                                        ? typeOf(variable).getClassName()
                                        : TabularData.class.getName(),
                                variable.description(),
                                true,
                                false,
                                false)),
                DESCRIBE);
        this.monitor = monitor;
    }

    @Override
    Object read(String name) {
        Variable variable = Variables.named(name);
        try {
            return variable.binding() == Binding.RANK ? shown(variable, monitor.total(variable)) : table(variable);
        } catch (OpenDataException e) {
            throw new IllegalStateException("the table of " + name + " does not fit its type", e);
        }
    }

    @Override
    public Object invoke(String operation, Object[] arguments, String[] signature) throws ReflectionException {
        return DESCRIBE.getName().equals(operation)
                ? monitor.rank().snapshot().describe("rank " + monitor.rank().number())
                : super.invoke(operation, arguments, signature);
    }

    private TabularData table(Variable variable) throws OpenDataException {
        OpenType<?>[] types = {SimpleType.STRING, SimpleType.STRING, typeOf(variable)};
        CompositeType row = new CompositeType(variable.name(), variable.description(), COLUMNS, COLUMNS, types);
        TabularData table = new TabularDataSupport(new TabularType(variable.name(), variable.description(), row, KEY));
        for (Map.Entry<String, Map<String, Long>> object :
                monitor.survey(variable).entrySet()) {
            for (Map.Entry<String, Long> element : object.getValue().entrySet()) {
                Object[] cells = {object.getKey(), element.getKey(), shown(variable, element.getValue())};
                table.put(new CompositeDataSupport(row, COLUMNS, cells));
            }
        }
        return table;
    }

    private static SimpleType<?> typeOf(Variable variable) {
        return switch (variable.kind()) {
            case STATE -> SimpleType.STRING;
            case PERCENTAGE -> SimpleType.DOUBLE;
            default -> SimpleType.LONG;
        };
    }

    private static Object shown(Variable variable, long value) {
        return switch (variable.kind()) {
            case STATE -> variable.states().get((int) value);
            case PERCENTAGE -> (double) value / Variable.ONE;
            default -> value;
        };
    }
}
