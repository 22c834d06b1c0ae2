package io.tutti.internal.testkit;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.function.Executable;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * The mocks and soft assertions of one test on one rank. Their extensions make them in JUnit's JVM, but they record
 * what happens, so a rank can neither share nor copy them and makes its own. Both libraries are optional, and are known
 * by name.
 */
final class RankValues {
    private static final String MOCKITO_EXTENSION = "org.mockito.junit.jupiter.MockitoExtension";
    private static final Set<String> MOCKITO_ANNOTATIONS =
            Set.of("org.mockito.Mock", "org.mockito.Spy", "org.mockito.Captor", "org.mockito.InjectMocks");
    private static final Set<String> SOFT_ANNOTATION =
            Set.of("org.assertj.core.api.junit.jupiter.InjectSoftAssertions");
    private static final String SOFT_TYPE = "org.assertj.core.api.SoftAssertionsProvider";

    private final List<Object> softAssertions = new ArrayList<>();
    private final List<AutoCloseable> mocks = new ArrayList<>();

    /** Without the extension, a test opens its mocks by itself, and so on the ranks. */
    static boolean hasMockitoExtension(ExtensionContext test) {
        return Stream.iterate(
                        test, Objects::nonNull, context -> context.getParent().orElse(null))
                .flatMap(context ->
                        AnnotationSupport.findRepeatableAnnotations(context.getElement(), ExtendWith.class).stream())
                .flatMap(extensions -> Stream.of(extensions.value()))
                .anyMatch(extension -> extension.getName().equals(MOCKITO_EXTENSION));
    }

    static boolean fills(Field field, boolean hasMocks) {
        return has(field, SOFT_ANNOTATION) || (hasMocks && has(field, MOCKITO_ANNOTATIONS));
    }

    static boolean fills(Parameter parameter) {
        return has(parameter, MOCKITO_ANNOTATIONS) || isSoft(parameter.getType());
    }

    private static boolean has(AnnotatedElement element, Set<String> annotations) {
        return Stream.of(element.getAnnotations())
                .anyMatch(annotation ->
                        annotations.contains(annotation.annotationType().getName()));
    }

    private static boolean isSoft(Class<?> type) {
        return type.getName().equals(SOFT_TYPE)
                || Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                        .anyMatch(RankValues::isSoft);
    }

    void fill(Object instance, boolean hasMocks) throws IllegalAccessException {
        for (Field field : ReflectionSupport.findFields(
                instance.getClass(), each -> has(each, SOFT_ANNOTATION), HierarchyTraversalMode.TOP_DOWN)) {
            ReflectionSupport.makeAccessible(field).set(instance, newSoftAssertions(field.getType()));
        }
        if (hasMocks) {
            mocks.add(Mocks.fill(instance));
        }
    }

    Object argumentFor(Parameter parameter) {
        return has(parameter, MOCKITO_ANNOTATIONS)
                ? Mocks.argumentFor(parameter)
                : newSoftAssertions(parameter.getType());
    }

    private Object newSoftAssertions(Class<?> type) {
        Object softly = ReflectionSupport.newInstance(type);
        softAssertions.add(softly);
        return softly;
    }

    /** Throws what the soft assertions have collected. */
    void assertAll() {
        Failures.runAll(softAssertions.stream()
                .<Executable>map(softly ->
                        () -> ReflectionSupport.invokeMethod(softly.getClass().getMethod("assertAll"), softly))
                .toList());
    }

    /** Ends the static mocks, which would else outlast the test on the rank's thread. */
    void close() {
        Failures.runAll(mocks.stream().<Executable>map(opened -> opened::close).toList());
    }
}
