package io.tutti.buffer;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a receiver of objects accepts. It is immutable: each method returns a changed copy.
 *
 * <p>The JDK's value and collection types are always accepted, and so are the packages of the expected type and of its
 * fields, at any depth. A policy adds to those.
 */
public final class ObjectPolicy {
    /** No further classes, 256 MiB, and a depth of 500. */
    public static final ObjectPolicy DEFAULT = new ObjectPolicy(type -> false, 256 << 20, 500, null);

    private final Predicate<Class<?>> allowed;
    private final int maxBytes;
    private final int maxDepth;
    private final @Nullable ClassLoader classLoader;

    private ObjectPolicy(Predicate<Class<?>> allowed, int maxBytes, int maxDepth, @Nullable ClassLoader classLoader) {
        if (maxBytes < 1 || maxDepth < 1) {
            throw new MpiException(
                    ErrorClass.ARG,
                    "limits must be positive, not %d bytes and a depth of %d".formatted(maxBytes, maxDepth));
        }
        this.allowed = allowed;
        this.maxBytes = maxBytes;
        this.maxDepth = maxDepth;
        this.classLoader = classLoader;
    }

    /** Also accepts these classes, and arrays of them. */
    public ObjectPolicy allowClasses(Class<?>... classes) {
        return allow(List.of(classes)::contains);
    }

    /** Also accepts the classes of these packages and of their subpackages. */
    public ObjectPolicy allowPackages(String... names) {
        List<String> prefixes = Arrays.stream(names).map(name -> name + ".").toList();
        return allow(type -> prefixes.stream().anyMatch((type.getPackageName() + ".")::startsWith));
    }

    /** Also accepts the classes that pass a test. They are loaded for it, but not initialised. */
    public ObjectPolicy allow(Predicate<Class<?>> test) {
        return new ObjectPolicy(allowed.or(test), maxBytes, maxDepth, classLoader);
    }

    /** Sets the largest encoded size. */
    public ObjectPolicy withMaxBytes(int bytes) {
        return new ObjectPolicy(allowed, bytes, maxDepth, classLoader);
    }

    /** Sets the longest chain of objects within objects. Each link takes some of the thread's stack. */
    public ObjectPolicy withMaxDepth(int depth) {
        return new ObjectPolicy(allowed, maxBytes, depth, classLoader);
    }

    /** Sets a loader to ask before that of the expected type, the thread's and Tutti's own. */
    public ObjectPolicy withClassLoader(ClassLoader loader) {
        return new ObjectPolicy(allowed, maxBytes, maxDepth, loader);
    }

    /** Returns whether this policy adds the class to those that are always accepted. */
    public boolean allows(Class<?> type) {
        return allowed.test(type);
    }

    /** Returns the largest encoded size. */
    public int maxBytes() {
        return maxBytes;
    }

    /** Returns the longest chain of objects within objects. */
    public int maxDepth() {
        return maxDepth;
    }

    /** Returns the loader that is asked first, if one was set. */
    public Optional<ClassLoader> classLoader() {
        return Optional.ofNullable(classLoader);
    }
}
