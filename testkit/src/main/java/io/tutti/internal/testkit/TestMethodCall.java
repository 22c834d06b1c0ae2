package io.tutti.internal.testkit;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.testkit.RankControl;
import java.io.Serializable;
import java.lang.reflect.Executable;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call into a test class, with the arguments that JUnit found. Each rank fills in those that are its own.
 *
 * @param arguments null where the rank has its own
 */
record TestMethodCall(Executable target, List<@Nullable Object> arguments) implements Serializable {
    TestMethodCall {
        Parameter[] parameters = target.getParameters();
        arguments = new ArrayList<>(arguments);
        for (int i = 0; i < arguments.size(); i++) {
            if (RankValues.fills(parameters[i])) {
                arguments.set(i, null);
            }
        }
    }

    static boolean isRanksOwn(Class<?> type) {
        return type == Communicator.class || type == Mpi.class || type == RankControl.class;
    }

    static boolean takesRanksOwn(Executable target) {
        return Stream.of(target.getParameters()).map(Parameter::getType).anyMatch(TestMethodCall::isRanksOwn);
    }

    boolean needsJob() {
        return takes(Communicator.class) || takes(Mpi.class);
    }

    boolean takes(Class<?> type) {
        return List.of(target.getParameterTypes()).contains(type);
    }
}
