package io.tutti.internal.data.object;

import java.io.Externalizable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The packages, outside the JDK, that belong with a class. */
final class Packages {
    private static final ClassValue<Set<String>> REACHED = new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> root) {
            Set<String> packages = new HashSet<>();
            collect(root, new HashSet<>(), packages);
            return Set.copyOf(packages);
        }
    };

    private Packages() {}

    /** Returns those of a class and of all that its fields can reach. */
    static Set<String> reachedFrom(Class<?> root) {
        return REACHED.get(root);
    }

    /** Returns those of a class, its superclasses and its interfaces. */
    static Stream<String> ofSupertypes(Class<?> type) {
        Set<Class<?>> seen = new HashSet<>();
        addSupertypes(type, seen);
        return seen.stream().map(Class::getPackageName);
    }

    private static void addSupertypes(@Nullable Class<?> type, Set<Class<?>> seen) {
        if (type != null && !JdkTypes.isJdk(type) && seen.add(type)) {
            addSupertypes(type.getSuperclass(), seen);
            Arrays.stream(type.getInterfaces()).forEach(each -> addSupertypes(each, seen));
        }
    }

    private static void collect(@Nullable Type type, Set<Type> seen, Set<String> packages) {
        if (type == null || !seen.add(type)) {
            return;
        }
        List<Type> next = new ArrayList<>();
        if (type instanceof ParameterizedType generic) {
            next.add(generic.getRawType());
            Collections.addAll(next, generic.getActualTypeArguments());
        } else if (type instanceof GenericArrayType array) {
            next.add(array.getGenericComponentType());
        } else if (type instanceof WildcardType wildcard) {
            Collections.addAll(next, wildcard.getUpperBounds());
        } else if (type instanceof TypeVariable<?> variable) {
            Collections.addAll(next, variable.getBounds());
        } else if (type instanceof Class<?> plain && plain.isArray()) {
            next.add(plain.getComponentType());
        } else if (type instanceof Class<?> plain && !JdkTypes.isJdk(plain)) {
            packages.add(plain.getPackageName());
            next.add(plain.getGenericSuperclass());
            // A class that writes itself may well write its transient fields.
            boolean writesItself = Externalizable.class.isAssignableFrom(plain)
                    || SerialMethods.of(plain).writeObject() != null;
            (writesItself ? Fields.ofInstances(plain) : Fields.persistent(plain))
                    .map(Field::getGenericType)
                    .forEach(next::add);
            if (plain.isSealed()) {
                Collections.addAll(next, plain.getPermittedSubclasses());
            }
        }
        next.forEach(each -> collect(each, seen, packages));
    }
}
