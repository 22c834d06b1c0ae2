package io.tutti.internal.testkit;

import io.tutti.Mpi;
import io.tutti.internal.api.Instance;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.bootstrap.Bootstrap;
import io.tutti.internal.runtime.settings.Settings;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;

/** The two things that ranks on threads need of {@link Mpi}, and that are too raw for its public face. */
final class Internals {
    private Internals() {}

    static Mpi join(Bootstrap bootstrap, Settings settings) {
        try {
            Constructor<Mpi> constructor = Mpi.class.getDeclaredConstructor(Bootstrap.class, Settings.class);
            constructor.setAccessible(true);
            return constructor.newInstance(bootstrap, settings);
        } catch (InvocationTargetException e) {
            throw Failures.rethrow(e.getTargetException());
        } catch (ReflectiveOperationException e) {
            throw mismatch(e);
        }
    }

    static Rank rankOf(Mpi mpi) {
        try {
            Field instance = Mpi.class.getDeclaredField("instance");
            instance.setAccessible(true);
            return ((Instance) instance.get(mpi)).rank();
        } catch (ReflectiveOperationException e) {
            throw mismatch(e);
        }
    }

    private static LinkageError mismatch(ReflectiveOperationException cause) {
        return new LinkageError("testkit is of another release than " + Mpi.libraryVersion(), cause);
    }
}
