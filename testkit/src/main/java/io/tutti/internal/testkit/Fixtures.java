package io.tutti.internal.testkit;

import com.esotericsoftware.kryo.kryo5.objenesis.ObjenesisStd;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ModifierSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** Watches JUnit set up a test class, so that the ranks can do the same. */
final class Fixtures {
    private static final Namespace CALLS = Namespace.create(Fixtures.class);
    private static final Set<String> ONLY_INJECTED =
            Set.of(TempDir.class.getName(), "org.junit.jupiter.params.Parameter");

    private Fixtures() {}

    /** Keeps the arguments of a constructor, or of a method for before or after all tests. */
    static void record(ReflectiveInvocationContext<? extends Executable> invocation, ExtensionContext context) {
        List<@Nullable Object> arguments = new ArrayList<>(invocation.getArguments());
        if (ModifierSupport.isNotStatic(invocation.getTargetClass())
                && invocation.getTargetClass().isMemberClass()
                && invocation.getExecutable() instanceof Constructor) {
            arguments.set(0, null); // the enclosing instance
        }
        context.getStore(CALLS)
                .put(invocation.getExecutable(), new TestMethodCall(invocation.getExecutable(), arguments));
    }

    /**
     * An instance for JUnit's own JVM, made without its constructor, whose work belongs on the ranks. There is none if
     * JUnit or an extension may need what the constructor does.
     */
    static <T> Optional<T> hollow(Constructor<T> constructor, ExtensionContext context) {
        Class<T> type = constructor.getDeclaringClass();
        boolean isNeeded = isPerClass(context)
                || fields(type)
                        .filter(ModifierSupport::isNotStatic)
                        .anyMatch(field -> field.getAnnotations().length > 0 && !isJunits(field));
        return isNeeded && !TestMethodCall.takesRanksOwn(constructor)
                ? Optional.empty()
                : Optional.of(new ObjenesisStd(false).newInstance(type));
    }

    /** The classes of a test, outermost first. */
    static List<Fixture> of(ExtensionContext test, JobSpec spec) throws IllegalAccessException {
        List<Fixture> fixtures = new ArrayList<>();
        boolean hasMocks = RankValues.hasMockitoExtension(test);
        for (Object instance : test.getRequiredTestInstances().getAllInstances()) {
            Class<?> type = instance.getClass();
            ExtensionContext owner = test;
            while (!owner.getElement().equals(Optional.of(type))) {
                owner = owner.getParent().orElseThrow();
            }
            TestMethodCall constructor = recorded(
                    Stream.of(type.getDeclaredConstructors())
                            .filter(candidate -> !candidate.isSynthetic())
                            .findFirst()
                            .orElseThrow(),
                    test,
                    fixtures.isEmpty() ? 0 : 1);
            // On threads the ranks share static fields, and JUnit has set them up.
            Predicate<Method> isForRanks = method -> !spec.hasThreads() || ModifierSupport.isNotStatic(method);
            fixtures.add(new Fixture(
                    constructor,
                    injected(instance, hasMocks),
                    hasMocks,
                    isPerClass(owner),
                    calls(type, BeforeAll.class, HierarchyTraversalMode.TOP_DOWN, isForRanks, test),
                    calls(type, AfterAll.class, HierarchyTraversalMode.BOTTOM_UP, isForRanks, test)));
        }
        return fixtures;
    }

    private static List<TestMethodCall> calls(
            Class<?> type,
            Class<? extends Annotation> phase,
            HierarchyTraversalMode order,
            Predicate<Method> isWanted,
            ExtensionContext test) {
        return AnnotationSupport.findAnnotatedMethods(type, phase, order).stream()
                .filter(isWanted)
                .map(method -> recorded(method, test, 0))
                .toList();
    }

    /** JUnit has yet to find the arguments of {@code @AfterAll}, and shows the others only to a class's extensions. */
    private static TestMethodCall recorded(Executable target, ExtensionContext context, int implicitArguments) {
        TestMethodCall call = context.getStore(CALLS).get(target, TestMethodCall.class);
        if (call != null) {
            return call;
        }
        if (target.getParameterCount() > implicitArguments) {
            throw new ExtensionConfigurationException("the ranks cannot get the arguments of " + target
                    + ": put @MpiTest on its class, and use no parameters in @AfterAll");
        }
        return new TestMethodCall(target, Collections.nCopies(implicitArguments, null));
    }

    private static Map<Field, Object> injected(Object instance, boolean hasMocks) throws IllegalAccessException {
        Map<Field, Object> values = new HashMap<>();
        for (Field field :
                fields(instance.getClass()).filter(Fixtures::mayBeInjected).toList()) {
            field.setAccessible(true);
            Object value = field.get(instance);
            if (value != null && !RankValues.fills(field, hasMocks)) {
                values.put(field, value);
            }
        }
        return values;
    }

    private static boolean mayBeInjected(Field field) {
        return field.getAnnotations().length > 0
                && ModifierSupport.isNotFinal(field)
                && !field.isAnnotationPresent(RegisterExtension.class)
                && !field.isAnnotationPresent(AutoClose.class);
    }

    /** The instance fields that JUnit would close. */
    static List<Field> autoClosed(Class<?> type) {
        return AnnotationSupport.findAnnotatedFields(
                type, AutoClose.class, ModifierSupport::isNotStatic, HierarchyTraversalMode.BOTTOM_UP);
    }

    /** Whether JUnit itself fills the field. */
    static boolean isJunits(Field field) {
        return Stream.of(field.getAnnotations())
                .anyMatch(annotation ->
                        ONLY_INJECTED.contains(annotation.annotationType().getName()));
    }

    private static Stream<Field> fields(Class<?> type) {
        return ReflectionSupport.findFields(type, field -> true, HierarchyTraversalMode.TOP_DOWN).stream();
    }

    private static boolean isPerClass(ExtensionContext context) {
        return context.getTestInstanceLifecycle().equals(Optional.of(Lifecycle.PER_CLASS));
    }
}
