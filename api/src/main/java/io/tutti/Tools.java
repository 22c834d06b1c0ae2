package io.tutti;

import io.tutti.internal.api.Arguments;
import io.tutti.internal.runtime.settings.EnumNames;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.tools.Monitor;
import io.tutti.internal.tools.Variable;
import io.tutti.internal.tools.Variables;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * MPI's tool interface: one rank's settings, and what it measures about itself. Any thread may make any call,
 * also after the rank has closed. A failed call throws, and goes to no error handler.
 *
 * <pre>{@code
 * try (PerformanceSession session = mpi.tools().session()) {
 *     PerformanceHandle bytes = session.handle("bytes-sent", world, right).start();
 *     exchangeHalos();
 *     System.out.println(bytes.read());
 * }
 * }</pre>
 */
public final class Tools {

    /** Whom a variable is for, and how much detail it is. */
    public enum Verbosity {
        /** What any user may want. */
        USER_BASIC,
        /** Details for users. */
        USER_DETAIL,
        /** All else for users. */
        USER_ALL,
        /** What anyone who tunes a job may want. */
        TUNER_BASIC,
        /** Details for tuning. */
        TUNER_DETAIL,
        /** All else for tuning. */
        TUNER_ALL,
        /** What anyone who works on Tutti may want. */
        DEVELOPER_BASIC,
        /** Details for them. */
        DEVELOPER_DETAIL,
        /** All else. */
        DEVELOPER_ALL
    }

    /** The variables of one topic. */
    public final class Category {
        private final String name;
        private final String description;

        private Category(String name, String description) {
            this.name = name;
            this.description = description;
        }

        /** Returns the name, in lower case. */
        public String name() {
            return name;
        }

        /** Returns one sentence on the topic. */
        public String description() {
            return description;
        }

        /** Returns the settings of this topic. */
        public List<ControlVariable> controlVariables() {
            return Tools.this.controlVariables().stream()
                    .filter(each -> each.category().equals(name))
                    .toList();
        }

        /** Returns the performance variables of this topic. */
        public List<PerformanceVariable> performanceVariables() {
            return Tools.this.performanceVariables().stream()
                    .filter(each -> each.category().equals(name))
                    .toList();
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /**
     * One value of a performance variable.
     *
     * @param object what it is of: the number of this rank or of a link's peer, or the name of a communicator or window
     * @param element the part, for a variable that has {@linkplain PerformanceHandle#readElements several}; else empty
     * @param value for a percentage from 0 to 1, and for a state its place among the {@link PerformanceVariable#states}
     */
    public record Measurement(String object, String element, double value) {}

    private final Monitor monitor;

    Tools(Monitor monitor) {
        this.monitor = monitor;
    }

    /** Returns all settings. */
    public List<ControlVariable> controlVariables() {
        return Settings.ALL.stream()
                .map(setting -> controlVariable(setting.name()))
                .toList();
    }

    /** Returns the setting of that name. An unknown name is refused with the nearest match. */
    public ControlVariable controlVariable(String name) {
        return new ControlVariable(
                Settings.named(Arguments.present(name, "name")), monitor.rank().settings());
    }

    /** Returns all performance variables. */
    public List<PerformanceVariable> performanceVariables() {
        return Variables.ALL.stream().map(PerformanceVariable::new).toList();
    }

    /** Returns the performance variable of that name. An unknown name is refused with the nearest match. */
    public PerformanceVariable performanceVariable(String name) {
        return new PerformanceVariable(Variables.named(Arguments.present(name, "name")));
    }

    /**
     * Reads a performance variable for all objects that it is bound to and that are open, as a monitoring system wants
     * it. It needs no session: values count from the start of their object.
     */
    public List<Measurement> measure(String name) {
        Variable variable = Variables.named(Arguments.present(name, "name"));
        double unit = variable.kind() == PerformanceVariable.Kind.PERCENTAGE ? Variable.ONE : 1;
        List<Measurement> all = new ArrayList<>();
        monitor.survey(variable)
                .forEach((object, elements) ->
                        elements.forEach((element, value) -> all.add(new Measurement(object, element, value / unit))));
        return List.copyOf(all);
    }

    /** Returns the topics. Each variable is in one. */
    public List<Category> categories() {
        return Stream.of(io.tutti.internal.runtime.settings.Category.values())
                .map(topic -> new Category(EnumNames.of(topic), topic.description()))
                .toList();
    }

    /**
     * Asks all ranks of the job what they are doing, and returns the lines that {@code tutti status} would print. It
     * names a deadlock if it sees one. A rank that does not answer delays it by 2 s.
     */
    public String describeJob() {
        return monitor.rank().bootstrap().describeJob();
    }

    /**
     * Returns a line for each thing that this rank would be warned of if it closed now: requests that are pending, and
     * messages that nothing has received. After it has closed, the lines are those that it was warned of.
     */
    public List<String> unfinishedWork() {
        return monitor.rank().unfinishedWork();
    }

    /** Opens a session, in which performance variables are read. */
    public PerformanceSession session() {
        return new PerformanceSession(monitor);
    }
}
