package io.tutti.internal.testkit;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.internal.transport.IpcDriver;
import io.tutti.testkit.RankControl;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** A rank's side of the tests: its instances of the test classes, and its part in the job. One thread uses it. */
final class Worker {
    /** What JUnit's JVM asks of a rank. */
    interface Order extends Serializable {
        void carryOut(Worker worker) throws Throwable;
    }

    private final Supplier<Mpi> joiner;
    private final RankControl control;
    private final Map<Class<?>, Object> instances = new HashMap<>();
    private final Map<Class<?>, Fixture> prepared = new LinkedHashMap<>();

    private final Map<Path, IpcDriver> drivers = new HashMap<>();
    private final Deque<Class<?>> ofThisTest = new ArrayDeque<>();
    private RankValues values = new RankValues();
    private @Nullable Mpi mpi;
    private @Nullable Communicator world;

    Worker(Supplier<Mpi> joiner, RankControl control) {
        this.joiner = joiner;
        this.control = control;
    }

    /** Makes the test's communicator. It is a new one, so that nothing of an earlier test can arrive on it. */
    void open() {
        if (mpi == null) {
            mpi = joiner.get();
        }
        if (world != null) {
            world.close();
        }
        world = mpi.world().duplicate();
        world.setName("world");
    }

    /** Makes the instances for a test, and before the first test also runs {@code @BeforeAll}. */
    void instantiate(List<Fixture> fixtures) throws Throwable {
        ofThisTest.clear();
        values = new RankValues();
        Object outer = null;
        for (Fixture fixture : fixtures) {
            Class<?> type = fixture.type();
            boolean isFirst = prepared.putIfAbsent(type, fixture) == null;
            if (isFirst && !fixture.isPerClass()) {
                prepare(fixture);
            }
            if (isFirst || !fixture.isPerClass()) {
                instances.put(type, construct(fixture.constructor(), outer));
                if (!fixture.isPerClass()) {
                    ofThisTest.push(type);
                }
            }
            outer = instances.get(type);
            inject(fixture, outer);
            values.fill(Objects.requireNonNull(outer), fixture.hasMocks());
            if (isFirst && fixture.isPerClass()) {
                prepare(fixture);
            }
        }
    }

    private void prepare(Fixture fixture) throws Throwable {
        inject(fixture, null);

        for (TestMethodCall call : fixture.beforeAll()) {
            invoke(fixture.type(), call);
        }
    }

    /** Fills the static fields, or those of an instance. What an initializer has made is the rank's own, and stays. */
    private static void inject(Fixture fixture, @Nullable Object instance) throws IllegalAccessException {
        for (Map.Entry<Field, Object> entry : fixture.injected().entrySet()) {
            Field field = entry.getKey();
            field.setAccessible(true);
            if (Modifier.isStatic(field.getModifiers()) == (instance == null)
                    && (field.get(instance) == null || Fixtures.isJunits(field))) {
                field.set(instance, entry.getValue());
            }
        }
    }

    private Object construct(TestMethodCall call, @Nullable Object outer) throws Throwable {
        @Nullable Object[] arguments = argumentsOf(call);
        if (outer != null) {
            arguments[0] = outer;
        }
        try {
            return ((Constructor<?>) call.target()).newInstance(arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    /** Calls the test method itself, after which soft assertions are due. */
    void invokeTest(Class<?> type, TestMethodCall call) {
        Failures.runAll(List.of(() -> invoke(type, call), values::assertAll));
    }

    void invoke(Class<?> type, TestMethodCall call) throws Throwable {
        try {
            ((Method) call.target()).invoke(instances.get(type), argumentsOf(call));
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    private @Nullable Object[] argumentsOf(TestMethodCall call) {
        call.target().setAccessible(true);
        Class<?>[] types = call.target().getParameterTypes();
        Parameter[] parameters = call.target().getParameters();
        @Nullable Object[] arguments = call.arguments().toArray();
        for (int i = 0; i < types.length; i++) {
            if (TestMethodCall.isRanksOwn(types[i])) {
                arguments[i] = types[i] == Mpi.class ? mpi : types[i] == Communicator.class ? world : control;
            } else if (RankValues.fills(parameters[i])) {
                arguments[i] = values.argumentFor(parameters[i]);
            }
        }
        return arguments;
    }

    /** Closes the mocks and the {@code @AutoClose} fields of the test's instances. */
    void closeFields() throws ReflectiveOperationException {
        values.close();
        for (Class<?> type : ofThisTest) {
            for (Field field : Fixtures.autoClosed(type)) {
                Object value = ReflectionSupport.makeAccessible(field).get(instances.get(type));
                String name = AnnotationSupport.findAnnotation(field, AutoClose.class)
                        .orElseThrow()
                        .value();
                if (value != null) {
                    // The field's type is public where that of its value may not be.
                    Method close =
                            ReflectionSupport.findMethod(field.getType(), name).orElse(null);
                    ReflectionSupport.invokeMethod(
                            close != null ? close : value.getClass().getMethod(name), value);
                }
            }
        }
    }

    void leave() {
        Mpi leaving = mpi;
        mpi = null;
        world = null;
        if (leaving != null) {
            leaving.close();
        }
    }

    /** Runs the {@code @AfterAll} methods of a class, if this rank has had a part in it. */
    void finish(Class<?> type) throws Throwable {
        Fixture fixture = prepared.remove(type);
        for (TestMethodCall call : fixture == null ? List.<TestMethodCall>of() : fixture.afterAll()) {
            invoke(type, call);
        }
    }

    /** The same for all classes, from the innermost on. */
    void finishAll() throws Throwable {
        List<Class<?>> types = new ArrayList<>(prepared.keySet());
        Collections.reverse(types);
        for (Class<?> type : types) {
            finish(type);
        }
    }

    /** The Aeron drivers of a process that hosts those instead of a rank, by their directories. */
    Map<Path, IpcDriver> drivers() {
        return drivers;
    }
}
