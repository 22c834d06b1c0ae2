package io.tutti;

import io.tutti.internal.runtime.settings.EnumNames;
import io.tutti.internal.tools.Variable;
import java.util.List;

/** Describes something that a rank measures about itself. A {@link PerformanceSession} reads it by its name. */
public final class PerformanceVariable {

    /** MPI's classes of performance variables. */
    public enum Kind {
        /** One of the {@link #states}. */
        STATE,
        /** How much of a resource is in use. */
        LEVEL,
        /** How much of a resource there is. */
        SIZE,
        /** The share of a resource that is in use. */
        PERCENTAGE,
        /** The highest level while the handle was started. It begins at the level of its making or reset. */
        HIGH_WATERMARK,
        /** The lowest such level. */
        LOW_WATERMARK,
        /** How often something happened while the handle was started. */
        COUNTER,
        /** The sum of a quantity over such events. */
        AGGREGATE,
        /** The nanoseconds that such events took. */
        TIMER,
        /** Any other number. */
        GENERIC
    }

    /** What a variable has a value for. */
    public enum Binding {
        /** This rank. */
        RANK,
        /** Each link from this rank to a peer. All communicators share the links. */
        LINK,
        /** Each communicator. */
        COMMUNICATOR,
        /** Each window. */
        WINDOW
    }

    private final Variable variable;

    PerformanceVariable(Variable variable) {
        this.variable = variable;
    }

    /** Returns the name, in lower case with dashes. */
    public String name() {
        return variable.name();
    }

    /** Returns what it measures. */
    public String description() {
        return variable.description();
    }

    /** Returns its class. */
    public Kind kind() {
        return variable.kind();
    }

    /** Returns what it has a value for. */
    public Binding binding() {
        return variable.binding();
    }

    /** Returns the names of a state's values, from 0 up; for another kind, none. */
    public List<String> states() {
        return variable.states();
    }

    /** Returns the name of its {@link Tools.Category}. */
    public String category() {
        return EnumNames.of(variable.category());
    }

    /** Returns whom it is for. */
    public Tools.Verbosity verbosity() {
        return Tools.Verbosity.valueOf(variable.verbosity().name());
    }

    /** Returns whether it always gives the present value. Its handles cannot be started, stopped, reset or written. */
    public boolean isContinuous() {
        return variable.isContinuous();
    }

    @Override
    public String toString() {
        return name();
    }
}
