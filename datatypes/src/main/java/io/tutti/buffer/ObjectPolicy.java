package io.tutti.buffer;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.ObjectCodec;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a receiver of objects accepts, and the codecs of both sides. It is immutable: each method returns a copy.
 *
 * <p>The JDK's value and collection types are always accepted, and so are the packages of the expected type and of its
 * fields, at any depth. A policy adds to those.
 */
public final class ObjectPolicy {
    /** No further classes, 256 MiB, and a depth of 500. */
    public static final ObjectPolicy DEFAULT = new ObjectPolicy(type -> false, 256 << 20, 500, null, Map.of());

    private final Predicate<Class<?>> allowed;
    private final int maxBytes;
    private final int maxDepth;
    private final @Nullable ClassLoader classLoader;
    private final Map<Class<?>, Codec<?>> codecs;

    private ObjectPolicy(
            Predicate<Class<?>> allowed,
            int maxBytes,
            int maxDepth,
            @Nullable ClassLoader classLoader,
            Map<Class<?>, Codec<?>> codecs) {
        if (maxBytes < 1 || maxDepth < 1) {
            throw new MpiException(
                    ErrorClass.ARG,
                    "limits must be positive, not %d bytes and a depth of %d".formatted(maxBytes, maxDepth));
        }
        this.allowed = allowed;
        this.maxBytes = maxBytes;
        this.maxDepth = maxDepth;
        this.classLoader = classLoader;
        this.codecs = codecs;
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
        return new ObjectPolicy(allowed.or(test), maxBytes, maxDepth, classLoader, codecs);
    }

    /** Sets the largest encoded size. */
    public ObjectPolicy withMaxBytes(int bytes) {
        return new ObjectPolicy(allowed, bytes, maxDepth, classLoader, codecs);
    }

    /** Sets the longest chain of objects within objects. Each link takes some of the thread's stack. */
    public ObjectPolicy withMaxDepth(int depth) {
        return new ObjectPolicy(allowed, maxBytes, depth, classLoader, codecs);
    }

    /** Sets a loader to ask before that of the expected type, the thread's and Tutti's own. */
    public ObjectPolicy withClassLoader(ClassLoader loader) {
        return new ObjectPolicy(allowed, maxBytes, maxDepth, loader, codecs);
    }

    /**
     * Sends and receives a type and its subtypes with a codec, and accepts that type. An object takes the codec of its
     * own class, or else the first that was given for a supertype. Primitives, their wrappers, strings, enums and
     * arrays take none.
     */
    public <T> ObjectPolicy withCodec(Class<T> type, Codec<T> codec) {
        if (type == null || codec == null) {
            throw new MpiException(ErrorClass.ARG, "the " + (type == null ? "type" : "codec") + " is null");
        }
        if (!ObjectCodec.takesCodec(type)) {
            throw new MpiException(
                    ErrorClass.ARG,
                    type.getTypeName() + " takes no codec: primitives, strings, enums and arrays have a fixed form");
        }
        Map<Class<?>, Codec<?>> more = new LinkedHashMap<>(codecs);
        more.put(type, codec);
        return new ObjectPolicy(allowed, maxBytes, maxDepth, classLoader, Collections.unmodifiableMap(more));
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

    /** Returns the codecs by their types, in the order in which they were given. */
    public Map<Class<?>, Codec<?>> codecs() {
        return codecs;
    }
}
