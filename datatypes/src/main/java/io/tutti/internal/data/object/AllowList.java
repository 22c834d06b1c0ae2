package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.KryoException;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.buffer.ObjectType;
import io.tutti.error.MpiException;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the classes that one message names, and checks that they are allowed. A refused class is never initialised. */
final class AllowList {
    /** Kotlin returns these wherever Java would return an empty collection of the JDK. */
    private static final Set<String> KOTLIN_EMPTY =
            Set.of("kotlin.collections.EmptyList", "kotlin.collections.EmptySet", "kotlin.collections.EmptyMap");

    /** A generic record of Avro holds its strings as these, in an array of objects that no field's type describes. */
    private static final String AVRO_STRING = "org.apache.avro.util.Utf8";

    private static final String AVRO_RECORDS = "org.apache.avro.generic";

    private static final Map<String, Class<?>> PRIMITIVES = Stream.<Class<?>>of(
                    boolean.class,
                    byte.class,
                    char.class,
                    short.class,
                    int.class,
                    long.class,
                    float.class,
                    double.class,
                    void.class)
            .collect(Collectors.toUnmodifiableMap(Class::getName, type -> type));

    private final ObjectPolicy policy;

    /** The expected class, and those of its type arguments. */
    private final List<Class<?>> expected = new ArrayList<>();

    AllowList(ObjectType<?> expectedType, ObjectPolicy policy) {
        this.policy = policy;
        expect(expectedType);
    }

    private void expect(ObjectType<?> type) {
        expected.add(type.rawType());
        type.arguments().forEach(this::expect);
    }

    Class<?> find(String name) {
        Class<?> primitive = PRIMITIVES.get(name);
        if (primitive != null) {
            return primitive;
        }
        List<@Nullable ClassLoader> loaders = new ArrayList<>();
        loaders.add(policy.classLoader().orElse(null));
        expected.forEach(type -> loaders.add(type.getClassLoader()));
        loaders.add(Thread.currentThread().getContextClassLoader());
        loaders.add(AllowList.class.getClassLoader());
        ClassNotFoundException missing = null;
        for (ClassLoader loader : loaders) {
            try {
                if (loader != null) {
                    return Class.forName(name, false, loader);
                }
            } catch (ClassNotFoundException notHere) {
                missing = notHere;
            }
        }
        throw new KryoException("no class loader has " + name, missing);
    }

    void check(List<Class<?>> classes) {
        for (Class<?> type : classes) {
            if (!acceptsOutright(elementOf(type))) {
                checkTogether(classes.stream()
                        .<Class<?>>map(AllowList::elementOf)
                        .distinct()
                        .toList());
                return;
            }
        }
    }

    private boolean acceptsOutright(Class<?> type) {
        return JdkTypes.isValue(type)
                || isExpected(type.getPackageName())
                || type == MpiException.class
                || KOTLIN_EMPTY.contains(type.getName())
                || (type.getName().equals(AVRO_STRING) && isExpected(AVRO_RECORDS))
                || policy.codecs().containsKey(type)
                || policy.allows(type);
    }

    private boolean isExpected(String packageName) {
        for (Class<?> root : expected) {
            if (Packages.reachedFrom(root).contains(packageName)) {
                return true;
            }
        }
        return false;
    }

    /** Also accepts the fields of an expected type's implementation, and the stand-ins of accepted classes. */
    private void checkTogether(List<Class<?>> classes) {
        List<Class<?>> refused = new ArrayList<>(classes);
        refused.removeIf(this::acceptsOutright);
        for (Class<?> type : classes) {
            if (isExpected(type.getPackageName())
                    && expected.stream().anyMatch(root -> !JdkTypes.isJdk(root) && root.isAssignableFrom(type))) {
                refused.removeIf(other -> Packages.reachedFrom(type).contains(other.getPackageName()));
            }
        }
        Set<String> ofStandIns = classes.stream()
                .filter(type ->
                        !refused.contains(type) && SerialMethods.of(type).writeReplace() != null)
                .flatMap(Packages::ofSupertypes)
                .collect(Collectors.toSet());
        refused.removeIf(
                type -> Serializable.class.isAssignableFrom(type) && ofStandIns.contains(type.getPackageName()));
        if (!refused.isEmpty()) {
            throw new KryoException(refused.get(0).getName() + " is not on the allow-list; " + advice(refused));
        }
    }

    private static String advice(List<Class<?>> refused) {
        Set<String> packages = new TreeSet<>();
        Set<String> literals = new TreeSet<>();
        for (Class<?> type : refused) {
            // A whole package of the JDK is far more than a program means to accept.
            if (JdkTypes.isJdk(type) && isNameable(type)) {
                literals.add(type.getCanonicalName() + ".class");
            } else {
                packages.add('"' + type.getPackageName() + '"');
            }
        }
        return "to accept this message, call setObjectPolicy(objectPolicy()"
                + (packages.isEmpty() ? "" : ".allowPackages(" + String.join(", ", packages) + ")")
                + (literals.isEmpty() ? "" : ".allowClasses(" + String.join(", ", literals) + ")")
                + ") on the receiving communicator";
    }

    private static boolean isNameable(Class<?> type) {
        Class<?> outer = type.getEnclosingClass();
        return Modifier.isPublic(type.getModifiers())
                && type.getModule().isExported(type.getPackageName())
                && (outer == null || isNameable(outer));
    }

    private static Class<?> elementOf(Class<?> type) {
        return type.isArray() ? elementOf(type.getComponentType()) : type;
    }
}
