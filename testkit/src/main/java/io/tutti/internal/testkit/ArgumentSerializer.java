package io.tutti.internal.testkit;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.TestInfo;
import org.junit.platform.commons.support.ReflectionSupport;

/** Java serialization, widened to what tests commonly take: paths, records, and JUnit's own descriptions. */
final class ArgumentSerializer {
    private ArgumentSerializer() {}

    /** Changes an object on its way out. */
    interface Substitution {
        @Nullable
        Object of(Object original);
    }

    static byte[] pack(@Nullable Object value, Substitution substitution) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected @Nullable Object replaceObject(Object original) {
                return substitution.of(portable(original));
            }
        }) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    @SuppressWarnings("BanSerializableRead") // the bytes come from this JVM, or from one that knows its secret
    static @Nullable Object unpack(byte[] bytes) throws IOException, ClassNotFoundException {
        return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
    }

    private static Object portable(Object value) {
        if (value instanceof Serializable) {
            return value;
        } else if (value instanceof Path path) {
            return new PathForm(path.toString());
        } else if (value instanceof Member member) {
            return new MemberForm(member.getDeclaringClass(), member.toString());
        } else if (value instanceof TestInfo info) {
            return new TestForm(
                    info.getDisplayName(),
                    Set.copyOf(info.getTags()),
                    info.getTestClass().orElse(null),
                    info.getTestMethod().orElse(null));
        } else if (value instanceof RepetitionInfo info) {
            return new RepetitionForm(
                    info.getCurrentRepetition(),
                    info.getTotalRepetitions(),
                    info.getFailureCount(),
                    info.getFailureThreshold());
        } else if (value instanceof Record) {
            return new RecordForm(
                    value.getClass(),
                    Arrays.asList(Stream.of(value.getClass().getRecordComponents())
                            .map(component -> ReflectionSupport.invokeMethod(component.getAccessor(), value))
                            .toArray()));
        }
        return value;
    }

    private record PathForm(String path) implements Serializable {
        private Object readResolve() {
            return Path.of(path);
        }
    }

    private record MemberForm(Class<?> owner, String signature) implements Serializable {
        private Object readResolve() {
            return Stream.<Member[]>of(
                            owner.getDeclaredMethods(), owner.getDeclaredConstructors(), owner.getDeclaredFields())
                    .flatMap(Stream::of)
                    .filter(member -> member.toString().equals(signature))
                    .findFirst()
                    .orElseThrow();
        }
    }

    private record RecordForm(Class<?> type, List<Object> components) implements Serializable {
        private Object readResolve() throws ObjectStreamException {
            try {
                Constructor<?> canonical = type.getDeclaredConstructor(Stream.of(type.getRecordComponents())
                        .map(RecordComponent::getType)
                        .toArray(Class<?>[]::new));
                canonical.setAccessible(true);
                return canonical.newInstance(components.toArray());
            } catch (ReflectiveOperationException e) {
                throw new InvalidObjectException("cannot rebuild a " + type.getName() + ": " + e);
            }
        }
    }

    private record TestForm(
            String getDisplayName,
            Set<String> getTags,
            @Nullable Class<?> type,
            @Nullable Method method) implements TestInfo, Serializable {
        @Override
        public Optional<Class<?>> getTestClass() {
            return Optional.ofNullable(type);
        }

        @Override
        public Optional<Method> getTestMethod() {
            return Optional.ofNullable(method);
        }
    }

    private record RepetitionForm(
            int getCurrentRepetition, int getTotalRepetitions, int getFailureCount, int getFailureThreshold)
            implements RepetitionInfo, Serializable {}
}
