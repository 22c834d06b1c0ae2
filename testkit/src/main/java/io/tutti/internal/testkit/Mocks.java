package io.tutti.internal.testkit;

import java.lang.reflect.Parameter;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.mockito.ArgumentCaptor;
import org.mockito.Mock;
import org.mockito.MockSettings;
import org.mockito.Mockito;
import org.mockito.MockitoAnnotations;
import org.mockito.ScopedMock;

/** The only class that needs Mockito, and so is loaded only for a test that has it. */
final class Mocks {
    private Mocks() {}

    /** Stubs are not strict, since ranks run one test and seldom all use the same stubs. */
    static AutoCloseable fill(Object instance) {
        return MockitoAnnotations.openMocks(instance);
    }

    /** For a parameter with {@code @Mock} or {@code @Captor}. */
    static Object argumentFor(Parameter parameter) {
        Mock mock = parameter.getAnnotation(Mock.class);
        if (mock == null) {
            return ArgumentCaptor.forClass(Object.class);
        }
        if (ScopedMock.class.isAssignableFrom(parameter.getType())) {
            throw new ExtensionConfigurationException(
                    "on ranks, a " + parameter.getType().getSimpleName() + " must be a field, and not a parameter");
        }
        MockSettings settings = Mockito.withSettings()
                .name(mock.name().isEmpty() ? parameter.getName() : mock.name())
                .defaultAnswer(mock.answer());
        return Mockito.mock(
                parameter.getType(),
                mock.extraInterfaces().length == 0 ? settings : settings.extraInterfaces(mock.extraInterfaces()));
    }
}
