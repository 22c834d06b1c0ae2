package io.tutti.internal.testkit;

import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;

/**
 * What a rank needs to make its instance of a test class. A {@code @Nested} test has one for each class around it too.
 *
 * @param injected the values that JUnit and its extensions have put into fields
 * @param hasMocks whether Mockito's extension fills its fields
 * @param isPerClass whether one instance serves all tests
 */
record Fixture(
        TestMethodCall constructor,
        Map<Field, Object> injected,
        boolean hasMocks,
        boolean isPerClass,
        List<TestMethodCall> beforeAll,
        List<TestMethodCall> afterAll)
        implements Serializable {
    Class<?> type() {
        return constructor.target().getDeclaringClass();
    }
}
