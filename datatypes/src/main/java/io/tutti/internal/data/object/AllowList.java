package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.KryoException;
import io.tutti.buffer.ObjectPolicy;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Loads the classes that one message names, if they are allowed. A refused class is never initialised. */
record AllowList(Class<?> expected, ObjectPolicy policy) {
    private static final Set<String> JDK_VALUES = Set.of("""
java.lang.Object java.lang.String java.lang.StringBuilder java.lang.StringBuffer java.lang.Class
java.lang.Boolean java.lang.Byte java.lang.Character java.lang.Short java.lang.Integer java.lang.Long
java.lang.Float java.lang.Double java.lang.Number java.math.BigInteger java.math.BigDecimal java.net.URI
java.util.BitSet java.util.Currency java.util.Date java.util.Locale java.util.UUID java.util.regex.Pattern
java.util.Optional java.util.OptionalInt java.util.OptionalLong java.util.OptionalDouble
java.sql.Date java.sql.Time java.sql.Timestamp java.util.concurrent.atomic.AtomicBoolean
java.util.concurrent.atomic.AtomicInteger java.util.concurrent.atomic.AtomicLong
java.util.Collections$ReverseComparator java.lang.String$CaseInsensitiveComparator
""".strip().split("\\s+"));

    /** The packages, outside the JDK, of a class and of all that its fields can reach. */
    private static final ClassValue<Set<String>> PACKAGES = new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> root) {
            Set<Type> seen = new HashSet<>();
            Set<String> packages = new HashSet<>();
            collect(root, seen, packages);
            return Set.copyOf(packages);
        }
    };

    static boolean isJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
    }

    Class<?> load(String name) {
        Class<?> type = find(name);
        Class<?> element = type;
        while (element.isArray()) {
            element = element.getComponentType();
        }
        if (!isJdkValue(element)
                && !PACKAGES.get(expected).contains(element.getPackageName())
                && !policy.allows(element)) {
            throw new KryoException(element.getName() + " is not on the allow-list; an ObjectPolicy can add it");
        }
        return type;
    }

    private Class<?> find(String name) {
        ClassLoader[] loaders = {
            policy.classLoader().orElse(null),
            expected.getClassLoader(),
            Thread.currentThread().getContextClassLoader(),
            AllowList.class.getClassLoader()
        };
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

    private static boolean isJdkValue(Class<?> type) {
        if (!isJdk(type)) {
            return false;
        }
        String where = type.getPackageName();
        boolean container = Collection.class.isAssignableFrom(type)
                || Map.class.isAssignableFrom(type)
                || Map.Entry.class.isAssignableFrom(type);
        return type.isPrimitive()
                || type.isInterface()
                || Enum.class.isAssignableFrom(type)
                || JDK_VALUES.contains(type.getName())
                || where.equals("java.time")
                || (container && (where.equals("java.util") || where.equals("java.util.concurrent")));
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
        } else if (type instanceof Class<?> plain && !isJdk(plain)) {
            packages.add(plain.getPackageName());
            next.add(plain.getGenericSuperclass());
            Fields.declaredBy(plain).map(Field::getGenericType).forEach(next::add);
            if (plain.isSealed()) {
                Collections.addAll(next, plain.getPermittedSubclasses());
            }
        }
        next.forEach(each -> collect(each, seen, packages));
    }
}
