package mpi;

import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Java serialisation of lists of objects, under the JVM's serial filter and the limits of an object policy.
 *
 * <p>A probe sees only the length of a message, yet must tell how many objects it holds. So a message is padded to a
 * length that spells the count. An even length is twice the count plus a multiple of 256, which serves up to 127
 * objects. An odd one is twice the count plus one plus a greater power of two.
 */
final class Serial {
    private static final int FEW = 128;
    private static final int MAX_BYTES = 1 << 30;

    /** Hash tables ask for arrays of up to this many slots for each byte of their entries. */
    private static final long SLOTS_PER_BYTE = 16;

    private Serial() {}

    static byte[] write(List<? extends @Nullable Object> objects, ObjectPolicy policy) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeInt(objects.size());
            for (Object object : objects) {
                out.writeObject(object);
            }
        } catch (StackOverflowError e) {
            throw tooDeep();
        } catch (IOException e) {
            throw new MpiException(ErrorClass.TYPE, "cannot serialise an object: " + e, e);
        }
        checkSize(bytes.size(), policy);
        return bytes.toByteArray();
    }

    static byte[] message(List<? extends @Nullable Object> objects, ObjectPolicy policy) {
        byte[] bytes = write(objects, policy);
        return Arrays.copyOf(bytes, Math.toIntExact(lengthFor(bytes.length, objects.size())));
    }

    static long lengthFor(long bytes, long count) {
        if (count < FEW) {
            return bytes + Math.floorMod(2 * count - bytes, 2 * FEW);
        }
        long tail = 2 * count + 1;
        return 2 * Long.highestOneBit(Math.max(tail, bytes - tail - 1)) + tail;
    }

    static long countIn(long length) {
        return length % 2 == 0 ? length / 2 % FEW : (length - Long.highestOneBit(length)) / 2;
    }

    static void checkSize(long bytes, ObjectPolicy policy) {
        int limit = Math.min(policy.maxBytes(), MAX_BYTES);
        if (bytes > limit) {
            throw new MpiException(
                    ErrorClass.VALUE_TOO_LARGE,
                    "objects of %d bytes are past the size limit of %d".formatted(bytes, limit));
        }
    }

    /** No bytes, as from the null process, are no objects. */
    static List<@Nullable Object> read(byte[] bytes, ObjectPolicy policy) {
        List<@Nullable Object> objects = new ArrayList<>();
        if (bytes.length > 0) {
            checkSize(bytes.length, policy);
            try (ObjectInputStream in = new Reader(bytes, policy)) {
                for (int left = in.readInt(); left > 0; left--) {
                    objects.add(in.readObject());
                }
            } catch (StackOverflowError e) {
                throw tooDeep();
            } catch (IOException | ClassNotFoundException e) {
                throw e.getCause() instanceof MpiException pastLimit
                        ? pastLimit
                        : new MpiException(ErrorClass.TYPE, "cannot deserialise an object: " + e, e);
            }
        }
        return objects;
    }

    private static MpiException tooDeep() {
        return new MpiException(
                ErrorClass.VALUE_TOO_LARGE,
                "the objects are nested too deeply for this thread's stack, which -Xss enlarges");
    }

    private static final class Reader extends ObjectInputStream {
        private final @Nullable ClassLoader loader;

        Reader(byte[] bytes, ObjectPolicy policy) throws IOException {
            super(new ByteArrayInputStream(bytes));
            loader = policy.classLoader().orElse(Job.programLoader());
            ObjectInputFilter limits = info -> {
                if (info.depth() > policy.maxDepth()) {
                    throw new MpiException(
                            ErrorClass.VALUE_TOO_LARGE,
                            "the objects are nested past the depth limit of " + policy.maxDepth());
                }
                if (info.arrayLength() > SLOTS_PER_BYTE * bytes.length) {
                    throw new MpiException(
                            ErrorClass.VALUE_TOO_LARGE,
                            "%d bytes cannot hold an array of length %d".formatted(bytes.length, info.arrayLength()));
                }
                return ObjectInputFilter.Status.UNDECIDED;
            };
            setObjectInputFilter(ObjectInputFilter.merge(limits, getObjectInputFilter()));
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
            try {
                return Class.forName(type.getName(), false, loader);
            } catch (ClassNotFoundException elsewhere) {
                // The JDK's own rule knows the primitive types.
                return type.getName().matches("[a-z]+")
                        ? super.resolveClass(type)
                        : Class.forName(
                                type.getName(), false, Thread.currentThread().getContextClassLoader());
            }
        }
    }
}
